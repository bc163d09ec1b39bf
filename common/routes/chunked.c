// The routes `pipelined` and `shared`: a lane in each direction for every peer. They differ only
// in whether the lanes to peers on this node lie in a shared window.
#include <stdlib.h>

#include "common/routes/window.h"

typedef struct {
    lane_t *lanes;
    size_t lane_count;
    window_t window;
    memory_t private_slots;
} chunked_t;

// Short sweeps get short lanes, which are quicker to pin.
static size_t capacity_for(const route_setup_t *setup, const peer_t *peer) {
    size_t capacity = 64 * KIB;
    while (capacity < peer->staging && capacity < GREATER(4, setup->in_flight) * setup->largest)
        capacity *= 2;
    return capacity;
}

static status_t give_private_slots(chunked_t *chunked, const route_setup_t *setup) {
    size_t bytes = 0;
    for (size_t i = 0; i < chunked->lane_count; i++)
        bytes += chunked->lanes[i].slots ? 0 : chunked->lanes[i].capacity;
    TRY(memory_allocate(&chunked->private_slots, setup->team, setup->host_memory, bytes));
    char *next = chunked->private_slots.base;
    for (size_t i = 0; i < chunked->lane_count; i++) {
        lane_t *lane = &chunked->lanes[i];
        if (lane->slots)
            continue;
        lane->slots = next;
        next += lane->capacity;
        lane->copied =
            device_counter(setup->device, lane->outgoing ? setup->device->down : setup->device->up);
    }
    return STATUS_OK;
}

static status_t open_lanes(route_t *route, bool share) {
    const route_setup_t *setup = &route->setup;
    chunked_t *chunked = route->state = allocate(1, sizeof *chunked);
    chunked->lane_count = 2 * setup->peers.count;
    chunked->lanes = allocate(chunked->lane_count, sizeof *chunked->lanes);
    for (size_t i = 0; i < chunked->lane_count; i++) {
        const peer_t *peer = &setup->peers.items[i / 2];
        chunked->lanes[i] = (lane_t){.peer = peer->rank,
                                     .outgoing = i % 2 == 0,
                                     .comm = route->comm,
                                     .capacity = capacity_for(setup, peer)};
    }
    if (share)
        TRY(window_open(&chunked->window, setup, chunked->lanes));
    return give_private_slots(chunked, setup);
}

static status_t pipelined_open(route_t *route) {
    return open_lanes(route, false);
}

static status_t shared_open(route_t *route) {
    return open_lanes(route, true);
}

static void chunked_close(route_t *route) {
    chunked_t *chunked = route->state;
    for (size_t i = 0; i < chunked->lane_count; i++)
        lane_close(&chunked->lanes[i]);
    memory_release(&chunked->private_slots);
    window_close(&chunked->window);
    free(chunked->lanes);
    free(chunked);
}

static void chunked_set_chunk(route_t *route, chunking_t chunking) {
    chunked_t *chunked = route->state;
    for (size_t i = 0; i < chunked->lane_count; i++)
        lane_set_chunk(&chunked->lanes[i], chunking, route->setup.in_flight);
}

static void chunked_start(route_t *route, transfer_t *transfer) {
    chunked_t *chunked = route->state;
    size_t peer = peers_find(&route->setup.peers, transfer->peer);
    transfer_queue_push(&chunked->lanes[2 * peer + !transfer->outgoing].waiting, transfer);
}

static bool chunked_test(route_t *route, transfer_t *transfer) {
    chunked_t *chunked = route->state;
    for (size_t i = 0; i < chunked->lane_count; i++)
        lane_progress(&chunked->lanes[i]);
    return transfer->done;
}

const route_ops_t pipelined_route = {.open = pipelined_open,
                                     .close = chunked_close,
                                     .start = chunked_start,
                                     .test = chunked_test,
                                     .set_chunk = chunked_set_chunk};
const route_ops_t shared_route = {.open = shared_open,
                                  .close = chunked_close,
                                  .start = chunked_start,
                                  .test = chunked_test,
                                  .set_chunk = chunked_set_chunk};
