// One trial through its life: first transfer, verification, calibration, visits, verification.
#pragma once

#include "common/workspace.h"

typedef LIST(double) seconds_t;

typedef struct {
    seconds_t samples, singles; // singles only where a sample is a batch
    double first;
} timings_t;

typedef struct {
    trial_t trial;
    link_t link;
    timings_t slowest; // of the crowd; every decision rests on these, so all ranks make the same
    timings_t own;     // this rank's
    double rank_mean;  // of a collective: the largest of the ranks' own means
    knob_t chunk;
    size_t batch, visits;
    double operation_seconds, spent, spent_sampling;
    bool finished;
    outcome_t failure; // OUTCOME_OK if none
    const char *note, *path;
} point_t;

void point_fail(point_t *point, outcome_t failure, const char *note);
// Collective. Takes the point one step further, until point->finished.
void point_visit(point_t *point, workspace_t *workspace);
// Collective. Sets point->path from one traced operation.
void point_trace(point_t *point);
void point_release(point_t *point);

// The row for `timings`, which are one of the point's.
row_t point_row(const point_t *point, timings_t *timings);
bool timings_are_precise(timings_t *timings, double percent);
