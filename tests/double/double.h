// A stand-in for CUDA that is as unforgiving as a GPU. It is never installed, and never a source
// of results.
//
//   GPU_DOUBLE_COUNT   devices that this process sees (2)
//   GPU_DOUBLE_FIRST   which of the host's is its device 0, as under cgroups (0)
//   GPU_DOUBLE_MODE    0 default, 1 exclusive, 2 prohibited
//   GPU_DOUBLE_MIB     memory of each device (4096)
//   GPU_DOUBLE_NVLINK, GPU_DOUBLE_NO_IPC, GPU_DOUBLE_NO_CUPTI, GPU_DOUBLE_NO_PINNING   0 or 1
//   GPU_DOUBLE_LEDGER  a folder through which processes see each other's allocations
//   GPU_DOUBLE_RANGES  a file to which the names of NVTX ranges are added
//
// MPS counts as running where CUDA_MPS_PIPE_DIRECTORY holds a file named control.
#pragma once

#include "kernels/gpu.h"

// For the layer that makes MPI aware of the double. The first gives where the CPU can reach a
// device address, and NULL for any other.
void *gpu_double_alias(const void *address);
void gpu_double_count_copy(copy_kind_t kind, size_t bytes);

long double_setting(const char *name, long otherwise);
const char *double_selected_uuid(void);

typedef enum { PLACE_PAGEABLE, PLACE_PINNED, PLACE_DEVICE, PLACE_INVALID } place_t;
// What a range is, and where the CPU can reach it. A range that leaves its allocation is invalid.
place_t double_resolve(const void *address, size_t bytes, void **reachable);

gpu_error_t double_free_memory(size_t *bytes);
gpu_error_t double_allocate(gpu_memory_t kind, size_t bytes, void **memory);
gpu_error_t double_release(gpu_memory_t kind, void *memory);
gpu_error_t double_pin(void *memory, size_t bytes);
gpu_error_t double_unpin(void *memory);
gpu_error_t double_map(void *pinned, void **on_device);
gpu_error_t double_ipc_export(void *memory, gpu_ipc_handle_t *handle);
gpu_error_t double_ipc_open(const gpu_ipc_handle_t *handle, void **memory);
gpu_error_t double_ipc_close(void *memory);

gpu_error_t double_stream_open(bool urgent, gpu_stream_t **stream);
gpu_error_t double_stream_close(gpu_stream_t *stream);
gpu_error_t double_stream_wait(gpu_stream_t *stream);
gpu_error_t double_stream_poll(gpu_stream_t *stream);
gpu_error_t double_stream_query(gpu_stream_t *stream, bool *idle);
gpu_error_t double_copy(gpu_stream_t *stream, void *to, const void *from, size_t bytes);
gpu_error_t double_launch(gpu_stream_t *stream, const kernel_t *kernel);
gpu_error_t double_signal(gpu_stream_t *stream, void *mapped_word, uint32_t value);
gpu_error_t double_event_open(gpu_event_t **event);
gpu_error_t double_event_close(gpu_event_t *event);
gpu_error_t double_event_record(gpu_event_t *event, gpu_stream_t *stream);
gpu_error_t double_event_query(gpu_event_t *event, bool *reached);
