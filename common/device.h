// This rank's streams, and cheap ways to learn how far they have come.
#pragma once

#include "common/base/names.h"
#include "common/base/support.h"
#include "kernels/gpu.h"

#define GPU_CHECK(call)                                                                            \
    do {                                                                                           \
        gpu_error_t gpu_error = (call);                                                            \
        if (gpu_error)                                                                             \
            device_die_of(gpu_error, #call);                                                       \
    } while (0)
noreturn void device_die_of(gpu_error_t error, const char *call);

// A word of pinned memory that a stream raises as it works. The CPU, and another rank's too,
// reads it with no CUDA call. It may wrap around.
typedef struct {
    gpu_stream_t *stream;
    uint32_t *word;
    void *mapped;
} counter_t;

// All routes share these few streams: the hardware has few queues, and streams that land on one
// queue wait for each other. Without a GPU they are NULL.
typedef struct {
    gpu_stream_t *down, *up; // copies to the host, and to a device
    gpu_stream_t *side;      // short kernels that a transfer waits for
    gpu_stream_t *compute;   // long ones, which give way to those
    char *words;
    size_t words_taken;
    uint64_t *mismatch; // where check kernels report
    uint64_t *mismatch_mapped;
} device_t;

void device_open(device_t *device);
void device_close(device_t *device);

// A counter at 0, on a word that lasts as long as the device.
counter_t device_counter(device_t *device, gpu_stream_t *stream);
counter_t counter_on(gpu_stream_t *stream, uint32_t *pinned_word);

static inline void counter_raise(const counter_t *counter, uint32_t value) {
    GPU_CHECK(gpu.signal(counter->stream, counter->mapped, value));
}

// The CPU raises it instead, if the stream has come to `event`, or without one to its end.
static inline void counter_raise_if_at(const counter_t *counter, gpu_event_t *event,
                                       uint32_t value) {
    bool arrived;
    GPU_CHECK(event ? gpu.event_query(event, &arrived)
                    : gpu.stream_query(counter->stream, &arrived));
    if (arrived)
        __atomic_store_n(counter->word, value, __ATOMIC_RELEASE);
}

static inline uint32_t word_read(const uint32_t *word) {
    return __atomic_load_n(word, __ATOMIC_ACQUIRE);
}

static inline bool counter_reached(const counter_t *counter, uint32_t value) {
    if ((int32_t)(word_read(counter->word) - value) >= 0)
        return true;
    GPU_CHECK(gpu.stream_poll(counter->stream));
    return false;
}

static inline bool memory_is_on_gpu(memory_kind_t kind) {
    return kind >= MEMORY_DEVICE;
}

// Runs a kernel where its data lives: on `stream`, or at once on the CPU.
void kernel_start(memory_kind_t where, gpu_stream_t *stream, const kernel_t *kernel);
void kernel_wait(memory_kind_t where, gpu_stream_t *stream);
// One copy, waited for.
void device_copy(gpu_stream_t *stream, void *to, const void *from, size_t bytes);
