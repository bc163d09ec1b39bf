// What the user asks of a benchmark.
#pragma once

#include "common/base/options.h"
#include "common/placement.h"

// The programs that take an option.
enum { SCOPE_PAIR = 1, SCOPE_HALO = 2, SCOPE_ALLREDUCE = 4, SCOPE_COPY = 8 };

typedef enum { PAIRS_ONE = -1, PAIRS_ALL, PAIRS_CONCURRENT } pairs_t;
typedef enum { LAYOUT_CONTIGUOUS, LAYOUT_PACKED, LAYOUT_DATATYPE } layout_t;
typedef enum { ALGORITHM_MPI, ALGORITHM_GPU } algorithm_t;
typedef enum { SCHEDULE_TUNED = -1, SCHEDULE_DOUBLING, SCHEDULE_RING } schedule_t;

extern const char *const pairs_names[],
    *const layout_names[], *const element_names[], *const op_names[], *const schedule_names[];

#define ADAPTIVE SIZE_MAX
#define MEMORY_BY_ROUTE (-1)

typedef struct {
    size_range_t range;
    sizes_t sizes;
    size_t iterations, warm_up; // or ADAPTIVE
    double time, precision, timeout;
    unsigned routes;
    int memory; // a memory_kind_t, or MEMORY_BY_ROUTE
    memory_kind_t host_memory;
    size_t buffers, chunk;
    select_time_t select_gpu;
    const char *label, *folder;
    bool csv, trace;

    benchmark_t test;
    size_t window;
    bool add_one;
    pairs_t pairs;

    size_t fields, subdomain;
    layout_t layout;
    bool stencil;

    unsigned algorithms;
    element_t element;
    reduce_op_t op;
    bool in_place;
    schedule_t schedule;
} settings_t;

// One for each sweep of a launch. The last has the options that concern the whole launch.
typedef LIST(settings_t) settings_list_t;

// Completes `command` with the option table and reads the command line by it.
status_t settings_parse(settings_list_t *sweeps, command_t *command, int argc, char **argv,
                        request_t *request);
void settings_release(settings_list_t *sweeps);

// The sizes that a pattern sweeps unless told otherwise; all must be multiples of `unit`.
typedef struct {
    size_t unit, min, max;
} sweep_range_t;

// Fills settings->sizes from -m and the pattern's defaults, or checks those of --sizes.
status_t settings_choose_sizes(settings_t *settings, sweep_range_t defaults);

// Where the data of that route lives.
memory_kind_t settings_memory(const settings_t *settings, route_id_t route);
