#include "common/routes/lane.h"

void lane_set_chunk(lane_t *lane, chunking_t chunking, size_t messages_in_flight) {
    lane->cpu_signals = chunking.cpu_signals;
    lane->unsignalled = 0;
    // Four slots keep every leg busy. More than are needed would only push each other out of
    // the cache. A power of two, so that the counters may wrap.
    lane->chunk_bytes = LESSER(chunking.bytes, lane->capacity / 4);
    lane->slot_count = 4;
    while (lane->slot_count < LESSER(GREATER(8, messages_in_flight), LANE_SLOT_LIMIT) &&
           2 * lane->chunk_bytes * lane->slot_count <= lane->capacity)
        lane->slot_count *= 2;
    for (size_t slot = 0; lane->cpu_signals && slot < lane->slot_count; slot++)
        if (!lane->events[slot])
            GPU_CHECK(gpu.event_open(&lane->events[slot]));
}

void lane_close(lane_t *lane) {
    for (size_t slot = 0; slot < LANE_SLOT_LIMIT && lane->events[slot]; slot++)
        GPU_CHECK(gpu.event_close(lane->events[slot]));
}

static chunk_t *chunk_at(lane_t *lane, uint32_t index) {
    return &lane->chunks[index % lane->slot_count];
}

static char *slot_at(const lane_t *lane, uint32_t index) {
    return lane->slots + index % lane->slot_count * lane->chunk_bytes;
}

static gpu_event_t *event_at(const lane_t *lane, uint32_t index) {
    return lane->events[index % lane->slot_count];
}

static void signal_from_gpu(lane_t *lane) {
    if (!lane->unsignalled || lane->cpu_signals)
        return;
    counter_raise(&lane->copied, lane->copies);
    lane->unsignalled = 0;
}

static void signal_from_cpu(lane_t *lane) {
    uint32_t index = word_read(lane->copied.word);
    if (index == lane->copies)
        return;
    while (index + 1 != lane->copies && !chunk_at(lane, index)->is_marked)
        index++;
    bool is_last = index + 1 == lane->copies;
    counter_raise_if_at(&lane->copied, is_last ? NULL : event_at(lane, index), index + 1);
}

// A signal costs as much as a small copy, so small messages that are ready together share one.
static bool signal_is_due(lane_t *lane) {
    return !chunk_at(lane, lane->copies - 1)->ends || lane->unsignalled >= 256 * KIB ||
           lane->copies % 8 == 0;
}

// A copy needs a mark only once another is to follow it. Until then the stream itself is asked.
static void mark_last_copy(lane_t *lane) {
    if (word_read(lane->copied.word) != lane->copies) {
        if (!signal_is_due(lane))
            return;
        GPU_CHECK(gpu.event_record(event_at(lane, lane->copies - 1), lane->copied.stream));
        chunk_at(lane, lane->copies - 1)->is_marked = true;
    }
    lane->unsignalled = 0;
}

static void copy_chunk(lane_t *lane, uint32_t index) {
    const chunk_t *chunk = chunk_at(lane, index);
    char *slot = slot_at(lane, index);
    if (lane->cpu_signals)
        mark_last_copy(lane);
    GPU_CHECK(gpu.copy(lane->copied.stream, lane->outgoing ? slot : chunk->data,
                       lane->outgoing ? chunk->data : slot, chunk->bytes));
    lane->unsignalled += chunk->bytes;
    lane->copies = index + 1;
    if (signal_is_due(lane))
        signal_from_gpu(lane);
}

static bool can_begin(const lane_t *lane) {
    if (!lane->waiting.head || lane->begun - lane->ended == lane->slot_count)
        return false;
    if (!lane->peer_copied)
        return true;
    uint32_t peer_copied = word_read(lane->peer_copied);
    return lane->outgoing ? lane->begun - peer_copied < lane->slot_count
                          : peer_copied != lane->begun;
}

static void begin_chunks(lane_t *lane) {
    for (; can_begin(lane); lane->begun++) {
        transfer_t *transfer = lane->waiting.head;
        chunk_t *chunk = chunk_at(lane, lane->begun);
        *chunk = (chunk_t){.data = transfer->data + lane->offset,
                           .bytes = LESSER(lane->chunk_bytes, transfer->bytes - lane->offset)};
        lane->offset += chunk->bytes;
        if (lane->offset == transfer->bytes) {
            chunk->ends = transfer_queue_pop(&lane->waiting);
            lane->offset = 0;
        }
        if (lane->outgoing || lane->peer_copied)
            copy_chunk(lane, lane->begun);
        else
            MPI_CHECK(MPI_Irecv(slot_at(lane, lane->begun), (int)chunk->bytes, MPI_BYTE, lane->peer,
                                0, lane->comm, &chunk->request));
    }
    signal_from_gpu(lane);
}

static void pass_chunks_on(lane_t *lane) {
    for (; lane->passed_on != lane->begun; lane->passed_on++) {
        chunk_t *chunk = chunk_at(lane, lane->passed_on);
        if (lane->outgoing ? !counter_reached(&lane->copied, lane->passed_on + 1)
                           : !request_done(&chunk->request))
            break;
        if (lane->outgoing)
            MPI_CHECK(MPI_Isend(slot_at(lane, lane->passed_on), (int)chunk->bytes, MPI_BYTE,
                                lane->peer, 0, lane->comm, &chunk->request));
        else
            copy_chunk(lane, lane->passed_on);
    }
    signal_from_gpu(lane);
}

static void end_chunks(lane_t *lane) {
    bool mpi_is_last = lane->outgoing && !lane->peer_copied;
    for (; lane->ended != lane->passed_on; lane->ended++) {
        chunk_t *chunk = chunk_at(lane, lane->ended);
        if (mpi_is_last ? !request_done(&chunk->request)
                        : !counter_reached(&lane->copied, lane->ended + 1))
            break;
        if (chunk->ends)
            chunk->ends->done = true;
    }
}

void lane_progress(lane_t *lane) {
    if (lane->cpu_signals)
        signal_from_cpu(lane);
    begin_chunks(lane);
    if (lane->peer_copied)
        lane->passed_on = lane->begun;
    else
        pass_chunks_on(lane);
    end_chunks(lane);
}
