#include "common/driver.h"

#include <stdlib.h>

#include "common/awareness.h"
#include "common/base/advice.h"
#include "common/guard.h"
#include "common/provenance.h"
#include "common/stages.h"
#include "common/sweep.h"

// The sweeps of one launch.
typedef struct {
    plan_t *plans;
    size_t count;
    const settings_t *settings; // for what concerns them all
} agenda_t;

// Gives the reason why the route cannot run, or NULL.
static const char *try_aware_route(const job_t *job, recorder_t *recorder) {
    guard_watch_setup("a trial transfer from device memory ('stagemark doctor' tells more)");
    awareness_t awareness = awareness_probe(job);
    recorder_note(recorder, "aware_support", awareness == AWARE_YES ? "yes" : "no");
    // Wrong data is no lack of support but a failure, which every point will show for itself.
    if (awareness != AWARE_NO)
        return NULL;
    facts_t facts = {0};
    provenance_add(&facts, job);
    if (job->rank == 0)
        provenance_add_claims(&facts);
    // Rank 0 has the best advice, and any rank may lead a pair.
    job_agree(
        MPI_COMM_WORLD,
        FAIL(STATUS_UNSUPPORTED,
             "this MPI is not CUDA-aware: it failed on a trial transfer from device memory. %s",
             advice_for_no_support(&facts)));
    free(facts.items);
    return text_intern(failure_reason());
}

// How a launch stands: its first failure, or the one that ended it.
typedef struct {
    status_t status;
    const char *reason;
    bool complete;
} standing_t;

static void run_stages(const plan_t *plan, const job_t *job, recorder_t *recorder,
                       standing_t *standing) {
    stages_t stages = stages_begin(job, plan->pattern->team, plan->settings->pairs);
    for (team_t team; standing->complete && stages_next(&stages, &team);) {
        status_t own =
            team.size ? sweep_run(plan, &team, recorder, &standing->complete) : STATUS_OK;
        guard_relax();
        stages_leave(&team);
        guard_watch_setup("collecting the results");
        recorder_gather(recorder);
        standing->complete = comm_reduce(MPI_COMM_WORLD, standing->complete, MPI_MIN);
        own = job_agree(MPI_COMM_WORLD, own);
        if (own != STATUS_OK && (standing->status == STATUS_OK || !standing->complete)) {
            standing->status = own;
            standing->reason = text_intern(failure_reason());
        }
        recorder_checkpoint(recorder);
        if (job->rank == 0 && stages.waiting.count)
            say("%zu of %zu pairs measured", stages.pairs_done,
                stages.pairs_done + stages.waiting.count);
    }
    stages_end(&stages);
}

static status_t run_sweeps(const agenda_t *agenda, const job_t *job, recorder_t *recorder) {
    unsigned routes = 0;
    for (size_t i = 0; i < agenda->count; i++)
        routes |= plan_routes(&agenda->plans[i]);
    const char *refusal = routes & BIT(ROUTE_AWARE) ? try_aware_route(job, recorder) : NULL;
    standing_t standing = {.complete = true};
    memories_t held = {0};
    for (size_t i = 0; standing.complete && i < agenda->count; i++) {
        if (i)
            recorder_note(recorder, SWEEPS_BEGUN_KEY, text_keep("%zu", i + 1));
        agenda->plans[i].refusals[ROUTE_AWARE] = refusal;
        agenda->plans[i].held = i + 1 < agenda->count ? &held : NULL;
        run_stages(&agenda->plans[i], job, recorder, &standing);
    }
    for (size_t i = 0; i < held.count; i++)
        memory_release(&held.items[i]);
    free(held.items);
    if (standing.complete)
        recorder_note(recorder, "state", "complete");
    return standing.reason ? FAIL(standing.status, "%s", standing.reason) : STATUS_OK;
}

static status_t measure(const agenda_t *agenda, const job_t *job, facts_t facts) {
    const settings_t *settings = agenda->settings;
    recorder_t recorder;
    provenance_add(&facts, job);
    TRY(recorder_open(&recorder, job, settings->folder, settings->csv, facts));
    guard_start((guard_setup_t){.rank = job->rank,
                                .timeout = settings->timeout,
                                .save = recorder_rescue,
                                .stalled = recorder_catch_up,
                                .context = &recorder});
    status_t status = run_sweeps(agenda, job, &recorder);
    guard_stop();
    return recorder_close(&recorder, status);
}

static status_t start_and_measure(const agenda_t *agenda, job_t *job, int argc, char **argv) {
    plan_t *end = agenda->plans + agenda->count;
    gpu_need_t need = GPU_UNUSED;
    for (plan_t *plan = agenda->plans; plan < end; plan++)
        need = GREATER(need, plan_gpu_need(plan));
    const char *why_no_gpu;
    status_t placed =
        placement_start(job, &argc, &argv, need, agenda->settings->select_gpu, &why_no_gpu);
    const char *placement_reason = text_intern(failure_reason());
    // Bad usage is reported first: it would be the same on any machine.
    for (plan_t *plan = agenda->plans; plan < end; plan++)
        TRY(stages_check(plan->pattern, plan->settings->pairs, job->size));
    if (placed != STATUS_OK)
        return FAIL(placed, "%s", placement_reason);
    for (plan_t *plan = agenda->plans; why_no_gpu && plan < end; plan++)
        plan_keep_routes(plan, BIT(ROUTE_HOST));
    if (why_no_gpu && job->rank == 0)
        say("measuring only the host route, since no GPU can be used: %s", why_no_gpu);
    return measure(agenda, job, facts_begin(argc, argv));
}

int driver_main(const program_t *program, int argc, char **argv) {
    SCOPED char *routes = choice_list(route_names, program->routes);
    SCOPED char *details = text_format("Its routes: %s.", routes);
    command_t command = {.name = program->name,
                         .summary = program->summary,
                         .details = details,
                         .scope = program->scope};
    settings_list_t sweeps = {0};
    request_t request = REQUEST_WORK;
    job_t job;
    status_t status = settings_parse(&sweeps, &command, argc, argv, &request);
    SCOPED plan_t *plans = allocate(sweeps.count, sizeof *plans);
    for (size_t i = 0; status == STATUS_OK && request == REQUEST_WORK && i < sweeps.count; i++)
        status = plan_make(&plans[i], program, &sweeps.items[i]);
    agenda_t agenda = {plans, sweeps.count, &sweeps.items[sweeps.count - 1]};
    int exit_status = request != REQUEST_WORK ? job_answer(&command, request)
                      : status != STATUS_OK
                          ? job_refuse(status, argc, argv)
                          : job_end(&job, start_and_measure(&agenda, &job, argc, argv));
    settings_release(&sweeps);
    return exit_status;
}
