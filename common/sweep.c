#include "common/sweep.h"

#include <stdlib.h>

#include "common/guard.h"
#include "common/point.h"
#include "common/priming.h"
#include "common/table.h"
#include "common/trial.h"

static const double progress_seconds = 5;

typedef struct {
    const plan_t *plan;
    const team_t *team;
    recorder_t *recorder;
    workspace_t workspace;
    LIST(point_t) points; // by variant, then route, then size: the order of the rows
    size_t sizes, first_row;
    const char *pair, *hosts;
    LIST(int) peers_on_node; // in rising order
    link_t crowd_links[2];   // between cores, and between GPUs
    size_t crowd_nodes;
    double reported_at;
} sweep_t;

static void add_points(sweep_t *sweep, int variant, route_id_t route) {
    const settings_t *settings = sweep->plan->settings;
    for (size_t i = 0; i < sweep->sizes; i++) {
        point_t point = {.trial = {.pattern = sweep->plan->pattern,
                                   .settings = settings,
                                   .team = sweep->team,
                                   .route_id = route,
                                   .variant = variant,
                                   .memory = settings_memory(settings, route),
                                   // Trials share buffers, so each has its own range of rounds.
                                   .round = (uint64_t)sweep->points.count << 32}};
        trial_resize(&point.trial, settings->sizes.items[i]);
        if (!sweep->plan->refusals[route])
            workspace_plan(&sweep->workspace, &point.trial);
        LIST_ADD(&sweep->points, point);
    }
}

static void survey_peers(sweep_t *sweep) {
    const team_t *team = sweep->team;
    link_t links[2] = {LINK_NONE, LINK_NONE};
    seat_t peer = *team->seat;
    for (size_t i = 0; i < sweep->workspace.peers.count; i++) {
        int rank = sweep->workspace.peers.items[i].rank;
        peer = team_seat_of(team, rank);
        if (peer.node == team->seat->node)
            LIST_ADD(&sweep->peers_on_node, rank);
        for (int gpus = 0; gpus <= team->seat->has_gpu; gpus++)
            links[gpus] = GREATER(links[gpus], seats_link(team->seat, &peer, gpus));
    }
    for (int gpus = 0; gpus < 2; gpus++) {
        links[gpus] = (link_t)comm_reduce(team->comm, (int)links[gpus], MPI_MAX);
        sweep->crowd_links[gpus] = (link_t)comm_reduce(team->crowd, (int)links[gpus], MPI_MAX);
    }
    for (size_t i = 0; i < sweep->points.count; i++)
        sweep->points.items[i].link = links[memory_is_on_gpu(sweep->points.items[i].trial.memory)];
    if (sweep->plan->settings->pairs == PAIRS_ONE)
        return;
    const seat_t *first = team->rank ? &peer : team->seat,
                 *second = team->rank ? team->seat : &peer;
    sweep->pair = text_keep("%d-%d", first->rank, second->rank);
    sweep->hosts = text_keep("%s %s", first->host, second->host);
    sweep->crowd_nodes = (size_t)comm_node_count(team->crowd);
}

static row_t own_row(const sweep_t *sweep, const point_t *point, timings_t *timings) {
    row_t row = point_row(point, timings);
    pairs_t pairs = sweep->plan->settings->pairs;
    row.pairs = pairs == PAIRS_ONE ? NULL : pairs_names[pairs];
    row.pair = sweep->pair;
    row.hosts = sweep->hosts;
    return row;
}

static row_t total_row(const sweep_t *sweep, point_t *point) {
    row_t row = own_row(sweep, point, &point->slowest);
    row.pair = "total";
    row.hosts = NULL;
    row.ranks = (size_t)comm_size(sweep->team->crowd);
    row.nodes = sweep->crowd_nodes;
    row.link = link_names[sweep->crowd_links[memory_is_on_gpu(point->trial.memory)]];
    row.gb_per_s *= (double)row.ranks / 2;
    return row;
}

static bool has_total(const sweep_t *sweep) {
    return sweep->plan->settings->pairs == PAIRS_CONCURRENT && sweep->recorder->is_root;
}

// Records a point along with its other variants, since their rows may depend on each other.
static void record(sweep_t *sweep, size_t index) {
    const trial_t *changed = &sweep->points.items[index].trial;
    row_t rows[VARIANT_LIMIT] = {0}, *variants[VARIANT_LIMIT] = {0};
    size_t indices[VARIANT_LIMIT] = {0};
    if (sweep->team->rank != 0)
        return;
    for (size_t i = index % sweep->sizes; i < sweep->points.count; i += sweep->sizes) {
        point_t *point = &sweep->points.items[i];
        int variant = point->trial.variant;
        if (point->trial.route_id != changed->route_id || !(point->visits || point->finished))
            continue;
        rows[variant] = own_row(sweep, point, sweep->pair ? &point->own : &point->slowest);
        variants[variant] = &rows[variant];
        indices[variant] = i;
    }
    if (changed->pattern->relate)
        changed->pattern->relate(variants);
    for (int variant = 0; variant < VARIANT_LIMIT; variant++)
        if (variants[variant])
            recorder_put(sweep->recorder, sweep->first_row + indices[variant], rows[variant]);
    if (has_total(sweep))
        recorder_put(sweep->recorder, sweep->first_row - sweep->points.count + index,
                     total_row(sweep, &sweep->points.items[index]));
}

static status_t open_route(sweep_t *sweep, route_id_t route) {
    const plan_t *plan = sweep->plan;
    status_t status = plan->refusals[route]
                          ? FAIL(STATUS_UNSUPPORTED, "%s", plan->refusals[route])
                          : workspace_open_route(&sweep->workspace, plan->settings, route);
    for (size_t i = 0; i < sweep->points.count; i++) {
        point_t *point = &sweep->points.items[i];
        if (point->trial.route_id == route && status == STATUS_OK) {
            workspace_admit(&sweep->workspace, &point->trial);
        } else if (point->trial.route_id == route) {
            point_fail(point, OUTCOME_SKIPPED, failure_reason());
            record(sweep, i);
        }
    }
    return status;
}

// Gives the reason why a demanded route cannot run, or NULL.
static const char *open_routes(sweep_t *sweep) {
    unsigned routes = plan_routes(sweep->plan);
    const char *refusal = NULL;
    for (route_id_t route = 0; route < ROUTE_COUNT; route++)
        if ((routes & BIT(route)) && open_route(sweep, route) != STATUS_OK && !refusal &&
            (sweep->plan->demanded & BIT(route)))
            refusal =
                text_keep("the %s route cannot run: %s", route_names[route], failure_reason());
    return refusal;
}

static void report_progress(sweep_t *sweep, const char *title) {
    if (!sweep->recorder->is_root || clock_seconds() - sweep->reported_at < progress_seconds)
        return;
    size_t begun = 0, finished = 0;
    for (size_t i = 0; i < sweep->points.count; i++) {
        begun += sweep->points.items[i].visits || sweep->points.items[i].finished;
        finished += sweep->points.items[i].finished;
    }
    say("%zu of %zu points begun, %zu finished; now %s", begun, sweep->points.count, finished,
        title);
    sweep->reported_at = clock_seconds();
}

static void work_on(sweep_t *sweep, size_t index, bool trace) {
    point_t *point = &sweep->points.items[index];
    row_t untimed = own_row(sweep, point, &(timings_t){0});
    const char *title = row_point_name(&untimed);
    report_progress(sweep, title);
    recorder_focus(sweep->recorder, untimed);
    guard_watch(title);
    gpu.range_push(title);
    if (trace)
        point_trace(point);
    else
        point_visit(point, &sweep->workspace);
    gpu.range_pop();
    record(sweep, index);
    recorder_checkpoint(sweep->recorder);
}

// One visit to every unfinished point, smallest first; says whether there was any.
static bool run_round(sweep_t *sweep) {
    bool visited = false;
    for (size_t size = 0; size < sweep->sizes; size++)
        for (size_t i = size; i < sweep->points.count; i += sweep->sizes)
            if (!sweep->points.items[i].finished) {
                work_on(sweep, i, false);
                visited = true;
            }
    return visited;
}

static status_t measure(sweep_t *sweep) {
    survey_peers(sweep);
    // After the survey, so that no node waits for another's priming.
    for (size_t i = 0; i < sweep->peers_on_node.count; i++)
        prime_mpi_buffers(sweep->team, sweep->peers_on_node.items[i]);
    if (has_total(sweep))
        recorder_reserve(sweep->recorder, sweep->points.count);
    sweep->first_row = recorder_reserve(sweep->recorder, sweep->points.count);
    const char *refusal = open_routes(sweep);
    while (run_round(sweep))
        continue;
    // Last, since tracing slows CUDA for good.
    for (size_t i = 0; sweep->plan->settings->trace && i < sweep->points.count; i++)
        if (sweep->points.items[i].failure == OUTCOME_OK &&
            memory_is_on_gpu(sweep->points.items[i].trial.memory))
            work_on(sweep, i, true);
    recorder_focus(sweep->recorder, (row_t){0});
    return refusal ? FAIL(STATUS_UNSUPPORTED, "%s", refusal) : STATUS_OK;
}

status_t sweep_run(const plan_t *plan, const team_t *team, recorder_t *recorder, bool *complete) {
    sweep_t sweep = {.plan = plan,
                     .team = team,
                     .recorder = recorder,
                     .sizes = plan->settings->sizes.count,
                     .reported_at = clock_seconds()};
    for (int variant = 0; variant < plan->pattern->variants; variant++)
        for (route_id_t route = 0; route < ROUTE_COUNT; route++)
            if (plan->routes[variant] & BIT(route))
                add_points(&sweep, variant, route);
    guard_watch_setup("set-up");
    status_t status = workspace_open(&sweep.workspace, team, plan->pattern);
    *complete = status == STATUS_OK;
    if (*complete)
        status = measure(&sweep);
    guard_watch_setup("clean-up");
    for (size_t i = 0; i < sweep.points.count; i++)
        point_release(&sweep.points.items[i]);
    free(sweep.points.items);
    free(sweep.peers_on_node.items);
    workspace_close(&sweep.workspace, plan->held);
    return status;
}
