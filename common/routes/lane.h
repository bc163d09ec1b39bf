// One direction of a chunked route to one peer: a ring of slots in host memory, which the GPU
// fills or drains. Between two ranks' lanes the chunks either travel as MPI messages, or do not
// travel at all, because both lanes are the same shared memory.
#pragma once

#include "common/route.h"

enum { LANE_SLOT_LIMIT = 64 };

typedef struct {
    char *data;
    size_t bytes;
    transfer_t *ends; // set on a transfer's last chunk
    MPI_Request request;
    bool is_marked; // the slot's event follows its copy
} chunk_t;

typedef struct {
    int peer;
    bool outgoing;
    MPI_Comm comm;
    char *slots;
    size_t capacity;
    counter_t copied;            // chunks that our GPU has copied
    const uint32_t *peer_copied; // and that the peer's has, where the slots are shared

    size_t chunk_bytes;
    bool cpu_signals;
    uint32_t slot_count;
    transfer_queue_t waiting;
    size_t offset;      // into the first of those
    size_t unsignalled; // bytes copied since the last signal or mark
    uint32_t copies;    // begun, which is what it is raised to next
    // Chunks, counted since the lane was opened, that have begun their first leg, begun their
    // second, and ended. A shared lane has just one leg.
    uint32_t begun, passed_on, ended;
    chunk_t chunks[LANE_SLOT_LIMIT];
    gpu_event_t *events[LANE_SLOT_LIMIT];
} lane_t;

// Both ends must be given the same, while neither has anything in flight.
void lane_set_chunk(lane_t *lane, chunking_t chunking, size_t messages_in_flight);
// Moves the transfers in lane->waiting along, and marks those that end as done.
void lane_progress(lane_t *lane);
void lane_close(lane_t *lane);
