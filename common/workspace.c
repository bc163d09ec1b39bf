#include "common/workspace.h"

#include <stdlib.h>

// A page comes first, for the front guard of the first buffer.
static size_t side_offset(const arena_t *arena, size_t side) {
    return PAGE_BYTES + side * arena->side_bytes;
}

void workspace_plan(workspace_t *workspace, const trial_t *trial) {
    const shape_t *shape = &trial->shape;
    size_t side_bytes = round_up(trial->set_capacity * shape->lanes * trial->stride, PAGE_BYTES);
    for (size_t i = 0; i < (size_t)SIDES * 2; i++) {
        arena_t *arena = &workspace->arenas[shape->homes[i / 2][i % 2]];
        arena->side_bytes = GREATER(arena->side_bytes, side_bytes);
    }
    arena_t *own = &workspace->arenas[trial->memory];
    own->scratch_bytes = GREATER(own->scratch_bytes, shape->scratch);
    own->moves_buffers |= !shape->moves_only_scratch;
    workspace->in_flight = GREATER(workspace->in_flight, shape->in_flight);
    workspace->largest = GREATER(workspace->largest, trial->bytes);
}

status_t workspace_open(workspace_t *workspace, const team_t *team, const pattern_t *pattern) {
    workspace->team = team;
    workspace->transfers = allocate(2 * workspace->in_flight, sizeof(transfer_t));
    if (pattern->peers)
        pattern->peers(team, &workspace->peers);
    if (team->seat->has_gpu) {
        device_open(&workspace->device);
        workspace->progress = device_counter(&workspace->device, workspace->device.side);
    }
    for (memory_kind_t kind = 0; kind <= MEMORY_ASYNC; kind++) {
        arena_t *arena = &workspace->arenas[kind];
        if (arena->side_bytes)
            TRY(memory_allocate(&arena->memory, team, kind,
                                side_offset(arena, SIDES) + arena->scratch_bytes));
    }
    return STATUS_OK;
}

status_t workspace_open_route(workspace_t *workspace, const settings_t *settings,
                              route_id_t route) {
    const arena_t *arena = &workspace->arenas[settings_memory(settings, route)];
    return route_open(
        &workspace->routes[route], route,
        &(route_setup_t){.team = workspace->team,
                         .device = &workspace->device,
                         .peers = workspace->peers,
                         .buffers = &arena->memory,
                         .buffers_from = arena->moves_buffers ? 0 : side_offset(arena, SIDES),
                         .largest = workspace->largest,
                         .in_flight = workspace->in_flight,
                         .host_memory = settings->host_memory});
}

void workspace_close(workspace_t *workspace, memories_t *held) {
    if (held && workspace->routes[ROUTE_AWARE].ops) {
        LIST_ADD(held, workspace->arenas[MEMORY_DEVICE].memory);
        workspace->arenas[MEMORY_DEVICE].memory.base = NULL;
    }
    for (size_t route = ROUTE_COUNT; route--;)
        route_close(&workspace->routes[route]);
    for (size_t kind = MEMORY_KINDS; kind--;)
        memory_release(&workspace->arenas[kind].memory);
    device_close(&workspace->device);
    free(workspace->peers.items);
    free(workspace->transfers);
}

void workspace_admit(workspace_t *workspace, trial_t *trial) {
    for (size_t i = 0; i < (size_t)SIDES * 2; i++) {
        const arena_t *arena = &workspace->arenas[trial->shape.homes[i / 2][i % 2]];
        trial->first_buffers[i / 2][i % 2] = arena->memory.base + side_offset(arena, i / 2);
    }
    const arena_t *own = &workspace->arenas[trial->memory];
    trial->scratch = own->memory.base + side_offset(own, SIDES);
    trial->device = &workspace->device;
    trial->route = &workspace->routes[trial->route_id];
    trial->transfers = workspace->transfers;
    trial->progress = &workspace->progress;
    trial->type = MPI_DATATYPE_NULL;
    if (trial->pattern->open)
        trial->pattern->open(trial);
}

void workspace_dismiss(trial_t *trial) {
    if (trial->route && trial->type != MPI_DATATYPE_NULL)
        MPI_CHECK(MPI_Type_free(&trial->type));
}
