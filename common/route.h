// How a buffer gets from one rank to another. Patterns are written against this alone.
//
// Between two ranks, transfers match in the order in which they are started. A receive is done
// when its data can be used where it was asked for; a send, when its buffer can be written again.
#pragma once

#include "common/base/sizes.h"
#include "common/memory.h"

typedef struct transfer {
    int peer;
    bool outgoing;
    char *data;
    size_t bytes;
    const MPI_Datatype *type; // if set, one of these instead of `bytes`; for direct routes only

    // The route's own, from route_start() until done.
    bool done, announced;
    struct transfer *next;
    MPI_Request request, notice;
    uint64_t mark;
} transfer_t;

// The most that a route stages for one peer in one direction. Two ranks' worth fits the 64 MB
// of shared memory that containers get by default.
#define STAGING_LIMIT (16 * MIB)

typedef struct {
    int rank;
    size_t staging; // a power of two up to STAGING_LIMIT, and the same on both sides
} peer_t;

typedef LIST(peer_t) peers_t; // in rising order

typedef struct {
    const team_t *team;
    device_t *device;
    peers_t peers;
    const memory_t *buffers; // holds every buffer that will be transferred,
    size_t buffers_from;     // none of them before this offset
    size_t largest;          // message
    size_t in_flight;        // messages at once, in each direction
    memory_kind_t host_memory;
} route_setup_t;

typedef struct {
    size_t bytes;
    // The CPU asks the stream whether the copies have ended. That is later than a signal from the
    // GPU, but holds up neither the next chunk nor a GPU that many ranks keep busy.
    bool cpu_signals;
} chunking_t;

typedef struct route route_t;

typedef struct {
    // Collective over the crowd. After a failure close() is still called.
    status_t (*open)(route_t *route);
    void (*close)(route_t *route);
    void (*start)(route_t *route, transfer_t *transfer);
    // Makes progress, and says whether `transfer` is done.
    bool (*test)(route_t *route, transfer_t *transfer);

    // The rest are optional. These two replace the generic forms with MPI's own calls.
    void (*wait)(route_t *route, transfer_t *transfers, size_t count);
    void (*complete)(route_t *route, transfer_t *transfer);
    // For MPI calls other than send and receive: lend() gives the address that MPI may use for
    // `data`, holding the same bytes if `to_read`; reclaim() brings back what MPI wrote there.
    void *(*lend)(route_t *route, char *data, size_t bytes, bool to_read);
    void (*reclaim)(route_t *route, char *data, size_t bytes);
    // For routes that cut messages up. Only while nothing is in flight anywhere in the team.
    void (*set_chunk)(route_t *route, chunking_t chunking);
} route_ops_t;

struct route {
    const route_ops_t *ops;
    route_setup_t setup;
    MPI_Comm comm; // the team's ranks, for this route's messages alone
    void *state;
};

extern const route_ops_t direct_route, ipc_route, staged_route, pipelined_route, shared_route;

// For the routes of stagemark-copy, which involve no other rank, these do nothing.
status_t route_open(route_t *route, route_id_t id, const route_setup_t *setup);
void route_close(route_t *route);

void route_start(route_t *route, transfer_t *transfer);
bool route_test(route_t *route, transfer_t *transfer);
void route_wait(route_t *route, transfer_t *transfers, size_t count);
// Blocking.
void route_send(route_t *route, int peer, char *data, size_t bytes);
void route_receive(route_t *route, int peer, char *data, size_t bytes);

// Adds a peer, keeping the order. Of two amounts of staging for one rank the larger holds.
void peers_add(peers_t *peers, int rank, size_t staging);
// Both neighbours in a ring, which for a pair is the other rank.
void ring_peers(const team_t *team, peers_t *peers);
size_t peers_find(const peers_t *peers, int rank);

typedef struct {
    transfer_t *head, *tail;
} transfer_queue_t;

static inline void transfer_queue_push(transfer_queue_t *queue, transfer_t *transfer) {
    transfer->next = NULL;
    *(queue->head ? &queue->tail->next : &queue->head) = transfer;
    queue->tail = transfer;
}

static inline transfer_t *transfer_queue_pop(transfer_queue_t *queue) {
    transfer_t *transfer = queue->head;
    queue->head = transfer->next;
    return transfer;
}

static inline bool request_done(MPI_Request *request) {
    int done;
    MPI_CHECK(MPI_Test(request, &done, MPI_STATUS_IGNORE));
    return done;
}
