// The memory, streams and routes that all trials of a sweep share.
#pragma once

#include "common/pattern.h"

enum { MEMORY_KINDS = MEMORY_ASYNC + 1 };

// One allocation: the send buffers, the receive buffers, then scratch.
typedef struct {
    memory_t memory;
    size_t side_bytes, scratch_bytes;
    bool moves_buffers;
} arena_t;

typedef struct {
    const team_t *team;
    device_t device;
    counter_t progress;
    arena_t arenas[MEMORY_KINDS];
    peers_t peers;
    route_t routes[ROUTE_COUNT];
    transfer_t *transfers;
    size_t in_flight, largest;
} workspace_t;

// Zero a workspace, show it every trial, then open it. All but the first step are collective.
void workspace_plan(workspace_t *workspace, const trial_t *trial);
status_t workspace_open(workspace_t *workspace, const team_t *team, const pattern_t *pattern);
status_t workspace_open_route(workspace_t *workspace, const settings_t *settings, route_id_t route);
// Device memory that MPI was given moves to `held`, if that is set. MPI may keep a peer's buffer
// mapped after it is freed, and CUDA IPC would then refuse a later one at the same address.
void workspace_close(workspace_t *workspace, memories_t *held);

// Points a trial at its buffers and its route, and opens it.
void workspace_admit(workspace_t *workspace, trial_t *trial);
void workspace_dismiss(trial_t *trial);
