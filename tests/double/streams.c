// The double's streams. Work happens only when its own stream is waited for, and a poll does one
// piece of it at most, so a missing wait gives wrong data.
#include <stdlib.h>
#include <string.h>

#include "common/base/support.h"
#include "tests/double/double.h"

typedef struct {
    enum { WORK_COPY, WORK_KERNEL, WORK_SIGNAL } kind;
    kernel_t kernel; // for a copy: to, from and count; for a signal: to and tag
} work_t;

struct gpu_stream {
    LIST(work_t) work;
    size_t done, polls;
    size_t ever_done;
};

struct gpu_event {
    gpu_stream_t *stream;
    size_t place; // in its ever_done
};

gpu_error_t double_stream_open(bool urgent, gpu_stream_t **stream) {
    (void)urgent;
    *stream = allocate(1, sizeof **stream);
    return NULL;
}

gpu_error_t double_stream_close(gpu_stream_t *stream) {
    free(stream->work.items);
    free(stream);
    return NULL;
}

static void do_next(gpu_stream_t *stream) {
    const work_t *work = &stream->work.items[stream->done];
    if (work->kind == WORK_COPY)
        memcpy(work->kernel.to, work->kernel.from, work->kernel.count);
    else if (work->kind == WORK_KERNEL)
        kernel_run_on_host(&work->kernel);
    else
        __atomic_store_n((uint32_t *)work->kernel.to, (uint32_t)work->kernel.tag, __ATOMIC_RELEASE);
    stream->ever_done++;
    if (++stream->done == stream->work.count)
        stream->done = stream->work.count = 0;
}

gpu_error_t double_stream_wait(gpu_stream_t *stream) {
    while (stream->work.count)
        do_next(stream);
    return NULL;
}

gpu_error_t double_stream_poll(gpu_stream_t *stream) {
    if (stream->work.count && ++stream->polls % 3 == 0)
        do_next(stream);
    return NULL;
}

gpu_error_t double_stream_query(gpu_stream_t *stream, bool *idle) {
    *idle = !stream->work.count;
    return double_stream_poll(stream);
}

gpu_error_t double_copy(gpu_stream_t *stream, void *to, const void *from, size_t bytes) {
    work_t work = {.kind = WORK_COPY, .kernel.count = bytes};
    place_t target = double_resolve(to, bytes, &work.kernel.to);
    place_t source = double_resolve(from, bytes, (void **)&work.kernel.from);
    if (target == PLACE_INVALID || source == PLACE_INVALID ||
        (target != PLACE_DEVICE && source != PLACE_DEVICE))
        return "invalid argument";
    gpu_double_count_copy(target == source         ? COPY_ON_DEVICE
                          : target == PLACE_DEVICE ? COPY_TO_DEVICE
                                                   : COPY_TO_HOST,
                          bytes);
    LIST_ADD(&stream->work, work);
    return NULL;
}

gpu_error_t double_launch(gpu_stream_t *stream, const kernel_t *kernel) {
    work_t work = {.kind = WORK_KERNEL, .kernel = *kernel};
    void **pointers[] = {&work.kernel.to, (void **)&work.kernel.from, (void **)&work.kernel.with};
    for (size_t i = 0; kernel->count && i < COUNT_OF(pointers); i++) {
        bool is_swept =
            (kernel->kind == KERNEL_FILL && i == 0) || (kernel->kind == KERNEL_CHECK && i == 1);
        place_t place = *pointers[i] ? double_resolve(*pointers[i],
                                                      is_swept ? 8 * kernel->count : 1, pointers[i])
                                     : PLACE_DEVICE;
        if (place == PLACE_PAGEABLE || place == PLACE_INVALID)
            return "an illegal memory access was encountered";
    }
    LIST_ADD(&stream->work, work);
    return NULL;
}

gpu_error_t double_signal(gpu_stream_t *stream, void *mapped_word, uint32_t value) {
    work_t work = {.kind = WORK_SIGNAL, .kernel.tag = value};
    if (double_resolve(mapped_word, sizeof value, &work.kernel.to) != PLACE_PINNED)
        return "invalid argument";
    LIST_ADD(&stream->work, work);
    return NULL;
}

gpu_error_t double_event_open(gpu_event_t **event) {
    *event = allocate(1, sizeof **event);
    return NULL;
}

gpu_error_t double_event_close(gpu_event_t *event) {
    free(event);
    return NULL;
}

gpu_error_t double_event_record(gpu_event_t *event, gpu_stream_t *stream) {
    *event = (gpu_event_t){stream, stream->ever_done + stream->work.count - stream->done};
    return NULL;
}

// As in CUDA, one that was never recorded counts as reached.
gpu_error_t double_event_query(gpu_event_t *event, bool *reached) {
    *reached = !event->stream || event->stream->ever_done >= event->place;
    return event->stream ? double_stream_poll(event->stream) : NULL;
}
