// The launches that make up a run.
#pragma once

#include "cli/run/words.h"
#include "common/base/names.h"

typedef struct {
    unsigned benchmarks;
    size_range_t range;
    bool quick;
} selection_t;

#define DEFAULT_BENCHMARKS (~BIT(BENCHMARK_BIBANDWIDTH))

// What the ranks at hand can do.
typedef struct {
    bool has_gpu, spans_nodes;
    bool sends_aware, reduces_aware;
} abilities_t;

typedef enum { ON_PAIR, ON_ONE_RANK, ON_ALL_RANKS } job_ranks_t;

size_t job_count(void);
job_ranks_t job_ranks(size_t job);
const char *job_name(size_t job);

// Gives the program and the arguments for its sweeps that are selected and can run, less the first
// `done` of those. Where none is left, `arguments` stays empty.
void job_arguments(size_t index, size_t done, const selection_t *selection, abilities_t abilities,
                   texts_t *arguments);
