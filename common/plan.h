// Works out from the command line what is to be measured.
#pragma once

#include "common/driver.h"

typedef struct {
    const pattern_t *pattern;
    const settings_t *settings;
    unsigned routes[VARIANT_LIMIT];
    unsigned demanded;                 // routes that the run fails without
    const char *refusals[ROUTE_COUNT]; // why a route is known not to run here
    memories_t *held; // where other sweeps follow: memory that is freed only after them
} plan_t;

// Also fills settings->sizes. Needs no MPI.
status_t plan_make(plan_t *plan, const program_t *program, settings_t *settings);

unsigned plan_routes(const plan_t *plan);
gpu_need_t plan_gpu_need(const plan_t *plan);
void plan_keep_routes(plan_t *plan, unsigned routes);
