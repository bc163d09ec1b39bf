#include "kernels/cuda/parts.h"
#include "kernels/elements.h"

// Many short blocks instead of a grid-stride loop: an urgent stream's kernel gets in as they end.
static constexpr unsigned threads = 256, elements_per_thread = 8;

// Nearly every thread of a check has only noise before it, and finds it right. With no branch
// between them, its loads are all under way at once.
static __device__ bool is_intact_noise(const kernel_t &kernel, size_t index) {
    constexpr unsigned span = threads * (elements_per_thread - 1);
    size_t word = index - GUARD_BYTES / 8;
    if (index < GUARD_BYTES / 8 || word + span >= kernel.payload.bytes / 8 ||
        index + span >= kernel.count || kernel.payload.gap_mask)
        return false;
    const uint64_t *found = static_cast<const uint64_t *>(kernel.from) + index;
    uint64_t difference = 0;
#pragma unroll
    for (unsigned i = 0; i <= span; i += threads)
        difference |= found[i] ^ content_word(&kernel.payload, CONTENT_NOISE, word + i);
    return !difference;
}

template <kernel_kind_t kind, bool is_noise>
static __global__ void __launch_bounds__(threads) run_elements(const kernel_t kernel) {
    content_t content = is_noise ? CONTENT_NOISE : kernel.payload.content;
    size_t index = size_t{blockIdx.x} * threads * elements_per_thread + threadIdx.x;
    if (kind == KERNEL_CHECK && is_noise && is_intact_noise(kernel, index))
        return;
    uint64_t mismatch = 0;
#pragma unroll
    for (unsigned i = 0; i < elements_per_thread; i++, index += threads)
        if (index < kernel.count) {
            uint64_t found = kernel_element(&kernel, kind, content, index);
            mismatch = mismatch ? mismatch : found;
        }
    // Threads race here, and whichever wins names a byte that is wrong.
    if (mismatch)
        *static_cast<uint64_t *>(kernel.to) = mismatch;
}

template <kernel_kind_t kind, bool is_noise>
static void launch(cudaStream_t stream, const kernel_t *kernel) {
    auto blocks = static_cast<unsigned>((kernel->count - 1) / (threads * elements_per_thread) + 1);
    run_elements<kind, is_noise><<<blocks, threads, 0, stream>>>(*kernel);
}

cudaError_t cuda_launch(cudaStream_t stream, const kernel_t *kernel) {
#define RUN(kind, is_noise) launch<kind, is_noise>(stream, kernel)
    if (kernel->count)
        KERNEL_DISPATCH(kernel, RUN);
    return cudaGetLastError();
}
