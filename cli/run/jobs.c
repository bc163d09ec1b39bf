#include "cli/run/jobs.h"

#define GPU_ROUTES (BIT(ROUTE_AWARE) | BIT(ROUTE_IPC) | STAGING_ROUTES)
#define AWARE_AND_IPC (BIT(ROUTE_AWARE) | BIT(ROUTE_IPC))

typedef struct {
    benchmark_t benchmark;
    unsigned routes;
    size_t min, max; // a doubling sweep,
    size_t step;     // or sizes this factor apart
    const char *words[4];
} sweep_t;

// A program's sweeps share a launch, since starting MPI and CUDA takes as long as a sweep.
typedef struct {
    const char *program;
    job_ranks_t ranks;
    sweep_t sweeps[4];
} job_t;

// clang-format off
#define PINGPONG(routes) BENCHMARK_PINGPONG, routes, 1, 64 * MIB, 2
#define WINDOW_TESTS(routes) \
    {BENCHMARK_BANDWIDTH, routes, 4 * KIB, 4 * MIB, 32, {"--test", "bandwidth"}}, \
    {BENCHMARK_BIBANDWIDTH, routes, 4 * KIB, 4 * MIB, 32, {"--test", "bibandwidth"}}

static const job_t jobs[] = {
    {"pingpong-cpu", ON_PAIR, {{PINGPONG(BIT(ROUTE_HOST)), {NULL}}, WINDOW_TESTS(BIT(ROUTE_HOST))}},
    {"pingpong-aware", ON_PAIR, {{PINGPONG(AWARE_AND_IPC), {NULL}}, WINDOW_TESTS(AWARE_AND_IPC)}},
    {"pingpong-staged", ON_PAIR, {{PINGPONG(STAGING_ROUTES), {NULL}},
                                  {PINGPONG(BIT(ROUTE_STAGED)), {"--host-memory", "pageable"}},
                                  WINDOW_TESTS(STAGING_ROUTES)}},
    {"copy", ON_ONE_RANK, {{BENCHMARK_COPY, COPY_ROUTES, 1, 64 * MIB, 2, {NULL}}}},
    {"halo", ON_ALL_RANKS, {{BENCHMARK_HALO, BIT(ROUTE_HOST) | GPU_ROUTES, 8, 16 * MIB, 2, {NULL}},
                            {BENCHMARK_HALO, GPU_ROUTES, 64 * KIB, 4 * MIB, 8,
                             {"--stencil", "--subdomain", "256MiB"}}}},
    {"allreduce", ON_ALL_RANKS, {{BENCHMARK_ALLREDUCE, BIT(ROUTE_HOST) | GPU_ROUTES, 4, 16 * MIB, 4, {NULL}}}},
};
// clang-format on

size_t job_count(void) {
    return COUNT_OF(jobs);
}

job_ranks_t job_ranks(size_t job) {
    return jobs[job].ranks;
}

const char *job_name(size_t job) {
    return jobs[job].program;
}

static unsigned runnable_routes(const sweep_t *sweep, abilities_t abilities) {
    unsigned routes = sweep->routes;
    if (!abilities.has_gpu)
        routes &= BIT(ROUTE_HOST);
    if (!abilities.sends_aware ||
        (sweep->benchmark == BENCHMARK_ALLREDUCE && !abilities.reduces_aware))
        routes &= ~BIT(ROUTE_AWARE);
    return abilities.spans_nodes ? routes & ~BIT(ROUTE_IPC) : routes;
}

// -m moves the ends of a doubling sweep. Of one with just a few sizes it keeps those inside; a
// window test that has none there takes the nearest size.
static const char *list_sizes(const sweep_t *sweep, job_ranks_t ranks,
                              const selection_t *selection) {
    size_range_t asked = selection->range;
    bool is_doubling = sweep->min < KIB;
    size_t unit = ranks != ON_ALL_RANKS                ? 1
                  : sweep->benchmark == BENCHMARK_HALO ? sizeof(double)
                                                       : sizeof(float);
    size_t own_max = selection->quick && is_doubling ? sweep->max / 4 : sweep->max;
    size_t max = !asked.max    ? GREATER(own_max, asked.min)
                 : is_doubling ? asked.max
                               : LESSER(asked.max, own_max);
    size_t first = is_doubling && asked.min ? asked.min : sweep->min;
    size_t step = is_doubling && selection->quick ? 4 : is_doubling && asked.max ? 2 : sweep->step;
    SCOPED char *list = NULL;
    for (size_t bytes = first; bytes <= max; bytes *= step)
        if (bytes >= asked.min && bytes % unit == 0)
            text_append(&list, "%s%zu", list ? "," : "", bytes);
    if (!list && ranks == ON_PAIR && asked.min <= 16 * own_max)
        list = text_format("%zu", GREATER(max, asked.min));
    return list ? text_intern(list) : NULL;
}

void job_arguments(size_t index, size_t done, const selection_t *selection, abilities_t abilities,
                   texts_t *arguments) {
    const job_t *job = &jobs[index];
    size_t selected = 0;
    for (const sweep_t *sweep = job->sweeps; sweep < job->sweeps + COUNT_OF(job->sweeps); sweep++) {
        unsigned routes = runnable_routes(sweep, abilities);
        if (!routes || !(selection->benchmarks & BIT(sweep->benchmark)))
            continue;
        const char *sizes = list_sizes(sweep, job->ranks, selection);
        if (!sizes || selected++ < done)
            continue;
        SCOPED char *names = NULL;
        for (route_id_t route = 0; route < ROUTE_COUNT; route++)
            if (routes & BIT(route))
                text_append(&names, "%s%s", names ? "," : "", route_names[route]);
        WORDS_ADD(arguments, arguments->count ? "--then" : job->program);
        words_add(arguments, sweep->words);
        WORDS_ADD(arguments, "--route", text_intern(names), "--sizes", sizes);
    }
}
