// gpu.h on the CUDA runtime.
#include <cuda.h>
#include <dlfcn.h>
#include <nvtx3/nvToolsExt.h>
#include <stdio.h>
#include <string.h>

#include "kernels/cuda/parts.h"

// cudaDevAttrMpsEnabled, which toolkits before 12.3 do not name.
static const enum cudaDeviceAttr attribute_mps = (enum cudaDeviceAttr)133;

// The runtime has no such call. libcuda is not linked, so that a build runs where it is absent.
static CUresult (*write_value)(CUstream stream, CUdeviceptr address, uint32_t value,
                               unsigned flags);

static gpu_error_t explain(cudaError_t result) {
    if (result == cudaSuccess)
        return NULL;
    (void)cudaGetLastError(); // or the next launch would report it again
    return cudaGetErrorString(result);
}

#define CUDA_TRY(call)                                                                             \
    do {                                                                                           \
        cudaError_t tried = (call);                                                                \
        if (tried != cudaSuccess)                                                                  \
            return explain(tried);                                                                 \
    } while (0)

static gpu_error_t count(int *devices) {
    int driver;
    *devices = 0;
    CUDA_TRY(cudaDriverGetVersion(&driver));
    return driver ? explain(cudaGetDeviceCount(devices)) : "no NVIDIA driver is installed";
}

static void format_uuid(const cudaUUID_t *uuid, char *text) {
    text += sprintf(text, "GPU");
    for (int i = 0; i < 16; i++) {
        bool starts_group = i == 0 || i == 4 || i == 6 || i == 8 || i == 10;
        text += sprintf(text, "%s%02x", starts_group ? "-" : "", (unsigned char)uuid->bytes[i]);
    }
}

static gpu_error_t describe(int index, gpu_info_t *info) {
    struct cudaDeviceProp properties;
    int mode, driver, mps;
    CUDA_TRY(cudaGetDeviceProperties(&properties, index));
    CUDA_TRY(cudaDeviceGetAttribute(&mode, cudaDevAttrComputeMode, index));
    CUDA_TRY(cudaDeviceGetPCIBusId(info->pci, sizeof info->pci, index));
    CUDA_TRY(cudaDriverGetVersion(&driver));
    snprintf(info->name, sizeof info->name, "%.95s", properties.name);
    format_uuid(&properties.uuid, info->uuid);
    snprintf(info->driver, sizeof info->driver, "%.23s (CUDA %d.%d)", nvml_driver_version(),
             driver / 1000, driver % 1000 / 10);
    snprintf(info->runtime, sizeof info->runtime, "%d.%d", CUDART_VERSION / 1000,
             CUDART_VERSION % 1000 / 10);
    info->mode = mode == cudaComputeModeDefault      ? GPU_MODE_DEFAULT
                 : mode == cudaComputeModeProhibited ? GPU_MODE_PROHIBITED
                                                     : GPU_MODE_EXCLUSIVE;
    // Where CUDA is too old to say, timings on a shared GPU count as time-sliced: the safe side.
    info->mps = !explain(cudaDeviceGetAttribute(&mps, attribute_mps, index)) && mps;
    return NULL;
}

static gpu_error_t select_device(int index) {
    CUDA_TRY(cudaSetDevice(index));
    CUDA_TRY(cudaFree(NULL));
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    write_value = driver ? dlsym(driver, "cuStreamWriteValue32_v2") : NULL;
    return write_value ? NULL : "the NVIDIA driver is older than CUDA 11.7";
}

static gpu_error_t free_memory(size_t *bytes) {
    size_t total;
    return explain(cudaMemGetInfo(bytes, &total));
}

static gpu_error_t reaches_peer(const gpu_info_t *peer, bool *reaches) {
    int own, other, can = 1;
    CUDA_TRY(cudaGetDevice(&own));
    CUDA_TRY(cudaDeviceGetByPCIBusId(&other, peer->pci));
    if (own != other)
        CUDA_TRY(cudaDeviceCanAccessPeer(&can, own, other));
    *reaches = can;
    return NULL;
}

static gpu_error_t allocate(gpu_memory_t kind, size_t bytes, void **memory) {
    switch (kind) {
    case GPU_PINNED:
        return explain(cudaMallocHost(memory, bytes));
    case GPU_DEVICE:
        return explain(cudaMalloc(memory, bytes));
    case GPU_MANAGED:
        return explain(cudaMallocManaged(memory, bytes, cudaMemAttachGlobal));
    default:
        CUDA_TRY(cudaMallocAsync(memory, bytes, NULL));
        return explain(cudaStreamSynchronize(NULL));
    }
}

static gpu_error_t release(gpu_memory_t kind, void *memory) {
    if (kind != GPU_POOLED)
        return explain(kind == GPU_PINNED ? cudaFreeHost(memory) : cudaFree(memory));
    CUDA_TRY(cudaFreeAsync(memory, NULL));
    return explain(cudaStreamSynchronize(NULL));
}

static gpu_error_t pin(void *memory, size_t bytes) {
    return explain(cudaHostRegister(memory, bytes, cudaHostRegisterMapped));
}

static gpu_error_t unpin(void *memory) {
    return explain(cudaHostUnregister(memory));
}

static gpu_error_t map(void *pinned, void **on_device) {
    return explain(cudaHostGetDevicePointer(on_device, pinned, 0));
}

_Static_assert(sizeof(gpu_ipc_handle_t) == sizeof(cudaIpcMemHandle_t), "handles differ in size");

static gpu_error_t ipc_export(void *memory, gpu_ipc_handle_t *handle) {
    return explain(cudaIpcGetMemHandle((cudaIpcMemHandle_t *)handle, memory));
}

static gpu_error_t ipc_open(const gpu_ipc_handle_t *handle, void **memory) {
    cudaIpcMemHandle_t native;
    memcpy(&native, handle, sizeof native);
    return explain(cudaIpcOpenMemHandle(memory, native, cudaIpcMemLazyEnablePeerAccess));
}

static gpu_error_t ipc_close(void *memory) {
    return explain(cudaIpcCloseMemHandle(memory));
}

static gpu_error_t stream_open(bool urgent, gpu_stream_t **stream) {
    int least, greatest;
    cudaStream_t native;
    CUDA_TRY(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    CUDA_TRY(
        cudaStreamCreateWithPriority(&native, cudaStreamNonBlocking, urgent ? greatest : least));
    *stream = (gpu_stream_t *)native;
    return NULL;
}

static gpu_error_t stream_close(gpu_stream_t *stream) {
    return explain(cudaStreamDestroy((cudaStream_t)stream));
}

static gpu_error_t stream_wait(gpu_stream_t *stream) {
    return explain(cudaStreamSynchronize((cudaStream_t)stream));
}

static gpu_error_t read_state(cudaError_t state, bool *ready) {
    *ready = state == cudaSuccess;
    return state == cudaErrorNotReady ? NULL : explain(state);
}

static gpu_error_t stream_query(gpu_stream_t *stream, bool *idle) {
    return read_state(cudaStreamQuery((cudaStream_t)stream), idle);
}

// The GPU needs no prompting. Asking it now and then brings a fault to light, which would
// otherwise look like a signal that never comes.
static gpu_error_t stream_poll(gpu_stream_t *stream) {
    static unsigned polls;
    bool idle;
    return ++polls % (1U << 22) ? NULL : stream_query(stream, &idle);
}

static gpu_error_t settle(void) {
    return explain(cudaDeviceSynchronize());
}

static gpu_error_t copy(gpu_stream_t *stream, void *to, const void *from, size_t bytes) {
    return explain(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, (cudaStream_t)stream));
}

static gpu_error_t launch(gpu_stream_t *stream, const kernel_t *kernel) {
    return explain(cuda_launch((cudaStream_t)stream, kernel));
}

static gpu_error_t signal_word(gpu_stream_t *stream, void *mapped_word, uint32_t value) {
    CUresult result = write_value((CUstream)stream, (CUdeviceptr)mapped_word, value,
                                  CU_STREAM_WRITE_VALUE_DEFAULT);
    return explain((cudaError_t)result); // the driver and the runtime share their error numbers
}

static gpu_error_t event_open(gpu_event_t **event) {
    cudaEvent_t native;
    CUDA_TRY(cudaEventCreateWithFlags(&native, cudaEventDisableTiming));
    *event = (gpu_event_t *)native;
    return NULL;
}

static gpu_error_t event_close(gpu_event_t *event) {
    return explain(cudaEventDestroy((cudaEvent_t)event));
}

static gpu_error_t event_record(gpu_event_t *event, gpu_stream_t *stream) {
    return explain(cudaEventRecord((cudaEvent_t)event, (cudaStream_t)stream));
}

static gpu_error_t event_query(gpu_event_t *event, bool *reached) {
    return read_state(cudaEventQuery((cudaEvent_t)event), reached);
}

static void range_push(const char *name) {
    nvtxRangePushA(name);
}

static void range_pop(void) {
    nvtxRangePop();
}

const gpu_api_t gpu = {
    .count = count,
    .describe = describe,
    .select = select_device,
    .free_memory = free_memory,
    .reaches_peer = reaches_peer,
    .joined_by_nvlink = nvml_joined_by_nvlink,
    .allocate = allocate,
    .release = release,
    .pin = pin,
    .unpin = unpin,
    .map = map,
    .ipc_export = ipc_export,
    .ipc_open = ipc_open,
    .ipc_close = ipc_close,
    .stream_open = stream_open,
    .stream_close = stream_close,
    .stream_wait = stream_wait,
    .stream_poll = stream_poll,
    .stream_query = stream_query,
    .settle = settle,
    .copy = copy,
    .launch = launch,
    .signal = signal_word,
    .event_open = event_open,
    .event_close = event_close,
    .event_record = event_record,
    .event_query = event_query,
    .trace_start = cupti_trace_start,
    .trace_stop = cupti_trace_stop,
    .range_push = range_push,
    .range_pop = range_pop,
};
