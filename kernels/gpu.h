// Everything that stagemark asks of CUDA. One of three implementations is linked: cuda/, absent.c
// where there is no toolkit, or the tests' double.
#pragma once

#include "kernels/kernel.h"

// NULL, or what went wrong.
typedef const char *gpu_error_t;

typedef enum { GPU_PINNED, GPU_DEVICE, GPU_MANAGED, GPU_POOLED } gpu_memory_t;
typedef enum { GPU_MODE_DEFAULT, GPU_MODE_EXCLUSIVE, GPU_MODE_PROHIBITED } gpu_mode_t;

typedef struct {
    char name[96], uuid[48], pci[24];
    char driver[48], runtime[16];
    gpu_mode_t mode;
    bool mps;
} gpu_info_t;

typedef struct {
    char opaque[64];
} gpu_ipc_handle_t;

typedef struct gpu_stream gpu_stream_t;
typedef struct gpu_event gpu_event_t;

typedef enum { COPY_TO_DEVICE, COPY_TO_HOST, COPY_ON_DEVICE, COPY_TO_PEER, COPY_KINDS } copy_kind_t;

// The copies that anything in this process made, the MPI library included.
typedef struct {
    uint64_t count[COPY_KINDS], bytes[COPY_KINDS], largest[COPY_KINDS];
} copy_tally_t;

static inline void copy_tally_add(copy_tally_t *tally, copy_kind_t kind, uint64_t bytes) {
    tally->count[kind]++;
    tally->bytes[kind] += bytes;
    if (bytes > tally->largest[kind])
        tally->largest[kind] = bytes;
}

typedef struct {
    // Fails where there is no GPU; then only the ranges below may be called.
    gpu_error_t (*count)(int *count);
    gpu_error_t (*describe)(int index, gpu_info_t *info);
    // Makes a context on that GPU, which every later call uses.
    gpu_error_t (*select)(int index);
    gpu_error_t (*free_memory)(size_t *bytes);
    // Whether the selected GPU can reach that one's memory; fails if this process cannot see it.
    gpu_error_t (*reaches_peer)(const gpu_info_t *peer, bool *reaches);
    bool (*joined_by_nvlink)(const gpu_info_t *a, const gpu_info_t *b);

    gpu_error_t (*allocate)(gpu_memory_t kind, size_t bytes, void **memory);
    gpu_error_t (*release)(gpu_memory_t kind, void *memory);
    gpu_error_t (*pin)(void *memory, size_t bytes);
    gpu_error_t (*unpin)(void *memory);
    // The address under which the GPU sees pinned memory.
    gpu_error_t (*map)(void *pinned, void **on_device);

    gpu_error_t (*ipc_export)(void *memory, gpu_ipc_handle_t *handle);
    gpu_error_t (*ipc_open)(const gpu_ipc_handle_t *handle, void **memory);
    gpu_error_t (*ipc_close)(void *memory);

    // Work on a stream is asynchronous and in order. It is certain to advance only while
    // it is waited for, polled or queried.
    gpu_error_t (*stream_open)(bool urgent, gpu_stream_t **stream);
    gpu_error_t (*stream_close)(gpu_stream_t *stream);
    gpu_error_t (*stream_wait)(gpu_stream_t *stream);
    gpu_error_t (*stream_poll)(gpu_stream_t *stream);
    gpu_error_t (*stream_query)(gpu_stream_t *stream, bool *idle);
    // Lets the driver forget work that has ended on any stream, the MPI library's too. Until then
    // it spends time on each of those streams in every small copy.
    gpu_error_t (*settle)(void);
    gpu_error_t (*copy)(gpu_stream_t *stream, void *to, const void *from, size_t bytes);
    gpu_error_t (*launch)(gpu_stream_t *stream, const kernel_t *kernel);
    // Stores `value` in a mapped word, once the work before it has ended and is visible.
    gpu_error_t (*signal)(gpu_stream_t *stream, void *mapped_word, uint32_t value);
    // An event marks a place in a stream. Unlike a signal it does not hold up the work behind it,
    // but only its own process can see it, and must ask.
    gpu_error_t (*event_open)(gpu_event_t **event);
    gpu_error_t (*event_close)(gpu_event_t *event);
    gpu_error_t (*event_record)(gpu_event_t *event, gpu_stream_t *stream);
    gpu_error_t (*event_query)(gpu_event_t *event, bool *reached);

    // Once started, tracing may slow every later CUDA call.
    gpu_error_t (*trace_start)(void);
    gpu_error_t (*trace_stop)(copy_tally_t *tally);

    // Named ranges for profilers.
    void (*range_push)(const char *name);
    void (*range_pop)(void);
} gpu_api_t;

extern const gpu_api_t gpu;
