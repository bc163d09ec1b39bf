// Large allocations of every kind, refused in words where they would not fit.
#pragma once

#include "common/device.h"
#include "common/team.h"

enum { PAGE_BYTES = 4096 };

typedef struct {
    memory_kind_t kind;
    char *base; // page-aligned on the host, as in OSU
    size_t bytes;
} memory_t;

typedef LIST(memory_t) memories_t;

// Collective over the team's crowd. Host memory is touched, so that it lies near this rank.
status_t memory_allocate(memory_t *memory, const team_t *team, memory_kind_t kind, size_t bytes);
void memory_release(memory_t *memory);

// What this machine, or the cgroup that holds this process, can still give.
size_t host_memory_available(void);
