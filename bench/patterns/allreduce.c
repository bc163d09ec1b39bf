// An allreduce, by MPI or by reduction.c. The variants are the algorithms.
#include "bench/patterns/patterns.h"
#include "bench/patterns/reduction.h"
#include "kernels/payload.h"

// The knob's first level is recursive doubling. The second is the ring with its largest
// segments, and each further one halves them.
enum { LEVEL_DOUBLING, LEVEL_RING };
static const size_t largest_segment = 8 * MIB, smallest_split_segment = 256 * KIB;

static size_t segment_at(const trial_t *trial, int level) {
    size_t block = round_up(divide_up(trial->bytes, (size_t)trial->team->size), 256);
    return round_up(LESSER(block, largest_segment) >> (level - LEVEL_RING), 256);
}

// Doubling needs a whole vector of scratch, and is not tried where the ring needs less.
static bool may_double(const trial_t *trial) {
    schedule_t schedule = trial->settings->schedule;
    return schedule == SCHEDULE_DOUBLING ||
           (schedule == SCHEDULE_TUNED && trial->bytes <= RING_DEPTH * largest_segment);
}

static sweep_range_t range(const settings_t *settings) {
    size_t unit = element_bytes(settings->element);
    return (sweep_range_t){.unit = unit, .min = unit, .max = 64 * MIB};
}

static unsigned routes(const settings_t *settings, int algorithm) {
    if (!(settings->algorithms & BIT(algorithm)))
        return 0;
    return algorithm == ALGORITHM_MPI ? DIRECT_ROUTES | BIT(ROUTE_STAGED)
                                      : EXCHANGE_ROUTES & ~BIT(ROUTE_HOST);
}

static void peers(const team_t *team, peers_t *all) {
    ring_peers(team, all);
    reduction_add_partners(team, all);
}

static void shape(trial_t *trial) {
    if (trial->variant == ALGORITHM_MPI)
        return;
    trial->shape.in_flight = RING_DEPTH;
    trial->shape.scratch =
        GREATER(RING_DEPTH * segment_at(trial, LEVEL_RING), may_double(trial) ? trial->bytes : 0);
}

static void open_allreduce(trial_t *trial) {
    if (trial->variant == ALGORITHM_MPI || trial->settings->schedule == SCHEDULE_DOUBLING)
        return;
    knob_t *knob = &trial->knob;
    knob->low = may_double(trial) ? LEVEL_DOUBLING : LEVEL_RING;
    knob->high = LEVEL_RING;
    while (segment_at(trial, knob->high + 1) >= smallest_split_segment)
        knob->high++;
    knob->level = knob->low;
}

static payload_t vector(const trial_t *trial, size_t slot, content_t content) {
    payload_t payload = trial_noise(trial, 0, slot); // one seed, which fixes the result
    payload.content = content;
    payload.element = trial->settings->element;
    payload.op = trial->settings->op;
    payload.rank = (uint32_t)trial->team->rank;
    payload.ranks = (uint32_t)trial->team->size;
    return payload;
}

static payload_t sent(const trial_t *trial, size_t slot) {
    return vector(trial, slot, CONTENT_OPERAND);
}

static payload_t received(const trial_t *trial, size_t slot) {
    return vector(trial, slot, CONTENT_REDUCED);
}

// In place, every call destroys its input.
static void prepare(trial_t *trial) {
    if (!trial->settings->in_place)
        return;
    verifier_t verifier = {.device = trial->device};
    verifier_fill(&verifier, trial_buffer(trial, SIDE_RECEIVE, trial->next_set),
                  sent(trial, trial->next_set));
    verifier_wait(&verifier);
}

static void reduce_with_mpi(const trial_t *trial, const reduction_t *reduction) {
    MPI_Datatype types[] = {
        [ELEMENT_FLOAT] = MPI_FLOAT, [ELEMENT_DOUBLE] = MPI_DOUBLE, [ELEMENT_INT32] = MPI_INT32_T};
    MPI_Op ops[] = {[REDUCE_SUM] = MPI_SUM, [REDUCE_MIN] = MPI_MIN, [REDUCE_MAX] = MPI_MAX};
    route_t *route = trial->route;
    bool in_place = reduction->in == reduction->out;
    void *in = in_place ? MPI_IN_PLACE : route->ops->lend(route, reduction->in, trial->bytes, true);
    void *out = route->ops->lend(route, reduction->out, trial->bytes, in_place);
    MPI_CHECK(MPI_Allreduce(in, out, (int)reduction->count, types[reduction->element],
                            ops[reduction->op], route->comm));
    if (route->ops->reclaim)
        route->ops->reclaim(route, reduction->out, trial->bytes);
}

static void run(trial_t *trial, size_t calls) {
    const settings_t *settings = trial->settings;
    for (; calls; calls--) {
        size_t slot = trial_take_set(trial);
        reduction_t reduction = {
            .route = trial->route,
            .memory = trial->memory,
            .progress = trial->progress,
            .element = settings->element,
            .op = settings->op,
            .count = trial->bytes / element_bytes(settings->element),
            .in = trial_data(trial, settings->in_place ? SIDE_RECEIVE : SIDE_SEND, slot),
            .out = trial_data(trial, SIDE_RECEIVE, slot),
            .scratch = trial->scratch};
        if (trial->variant == ALGORITHM_MPI)
            reduce_with_mpi(trial, &reduction);
        else if (trial->knob.level == LEVEL_DOUBLING)
            reduction_by_doubling(&reduction);
        else
            reduction_by_ring(&reduction, segment_at(trial, trial->knob.level));
    }
}

static void describe(const trial_t *trial, row_t *row) {
    const settings_t *settings = trial->settings;
    row->algorithm = algorithm_names[trial->variant];
    row->datatype = element_names[settings->element];
    row->op = op_names[settings->op];
    row->in_place = settings->in_place ? "yes" : "no";
    row->bus_gb_per_s = row_bus_gb_per_s(row);
    if (trial->variant == ALGORITHM_MPI || !row->samples)
        return;
    SCOPED char *tuning =
        trial->knob.level == LEVEL_DOUBLING
            ? text_format("schedule=doubling")
            : text_format("schedule=ring segment=%zu", segment_at(trial, trial->knob.level));
    if (row->tuning)
        text_append(&tuning, " %s", row->tuning);
    row->tuning = text_intern(tuning);
}

const pattern_t allreduce_pattern = {
    .benchmark = BENCHMARK_ALLREDUCE,
    .team = TEAM_OF_ALL,
    .rank_limit = OPERAND_RANK_LIMIT,
    .collective = true,
    .variants = 2,
    .range = range,
    .routes = routes,
    .peers = peers,
    .shape = shape,
    .open = open_allreduce,
    .received = received,
    .sent = sent,
    .prepare = prepare,
    .run = run,
    .describe = describe,
};
