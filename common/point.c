#include "common/point.h"

#include <math.h>
#include <stdlib.h>

#include "common/base/stats.h"
#include "common/path.h"
#include "common/trial.h"
#include "common/tuning.h"

// docs/method.md gives the reasons for these.
static const double sample_seconds = 20e-6, visit_seconds = 1e-3, warm_up_seconds = 0.4e-3;
static const double slow_operation_seconds = 20e-3, cache_warm_up_seconds = 10e-3;
static const double default_sampling_seconds = 0.1, default_allowance_seconds = 5;
enum { MIN_VISITS = 3, MIN_SHORT_VISITS = 6, MIN_SAMPLES = 10 };
enum { DEFAULT_SAMPLING_OPERATIONS = 30, CACHE_WARM_UP_OPERATIONS = 40 };
enum { MIN_VISIT_SAMPLES = 4, MAX_VISIT_SAMPLES = 200, VISIT_SINGLES = 40 };

static double allowance(const point_t *point) {
    double asked = point->trial.settings->time;
    return asked > 0 ? asked : default_allowance_seconds;
}

static size_t operations_in(const point_t *point, double seconds) {
    return (size_t)fmax(0, seconds / fmax(point->operation_seconds, 1e-8));
}

void point_fail(point_t *point, outcome_t failure, const char *note) {
    point->failure = failure;
    point->note = text_intern(note);
    point->finished = true;
}

// An operation cannot be interrupted, so smaller ones must show whether there is time for it.
static status_t predict_time(const point_t *point, workspace_t *workspace) {
    enum { FEWEST_OPERATIONS = 7 }; // the first, two verifications and a visit
    size_t bytes = point->trial.bytes, divisor = 1;
    while (bytes / divisor > 4 * KIB)
        divisor *= 8;
    for (; divisor > 1; divisor /= 8) {
        trial_t pilot = point->trial;
        trial_resize(&pilot, round_up(bytes / divisor, 8));
        workspace_admit(workspace, &pilot);
        trial_arm(&pilot, 1);
        double seconds = trial_estimate(&pilot, 2, 1), predicted = seconds * (double)divisor;
        workspace_dismiss(&pilot);
        // In shorter pilots the latency would be scaled up too.
        if (seconds > 2e-3 && predicted * FEWEST_OPERATIONS > allowance(point))
            return FAIL(STATUS_UNSUPPORTED, "too slow for the %g s allowed; --time allows more",
                        allowance(point));
    }
    return STATUS_OK;
}

static status_t time_first_operation(point_t *point) {
    trial_t *trial = &point->trial;
    trial_arm(trial, 1);
    trial_poison(trial);
    trial_time(trial, &point->own.first, 1, 1);
    point->slowest.first = point->own.first;
    trial_agree(trial, &point->slowest.first, 1);
    point->operation_seconds = point->slowest.first;
    return trial_check(trial);
}

static void calibrate(point_t *point) {
    trial_t *trial = &point->trial;
    point->batch = 1;
    if (point->operation_seconds > allowance(point) / 30)
        return;
    trial_arm(trial, 1);
    if (point->operation_seconds < slow_operation_seconds)
        point->operation_seconds =
            trial_estimate(trial, point->operation_seconds < 1e-3 ? 9 : 2, 1);
    point->operation_seconds = tuning_calibrate(trial, &point->chunk, point->operation_seconds);
    if (!trial->pattern->collective && trial->settings->iterations == ADAPTIVE)
        point->batch = 1 + operations_in(point, sample_seconds);
}

static status_t begin(point_t *point) {
    point->chunk = tuning_chunk_knob(&point->trial);
    tuning_apply(&point->trial, point->chunk);
    TRY(time_first_operation(point));
    calibrate(point);
    return trial_verify(&point->trial);
}

static size_t warm_up_batches(const point_t *point) {
    size_t operations = operations_in(point, warm_up_seconds * (point->visits ? 1 : 3));
    // Newly filled buffers take many passes to settle in the CPU's caches.
    if (!memory_is_on_gpu(point->trial.memory))
        operations = GREATER(operations, LESSER(CACHE_WARM_UP_OPERATIONS,
                                                operations_in(point, cache_warm_up_seconds)));
    return LESSER(operations / point->batch, MAX_VISIT_SAMPLES) +
           (point->operation_seconds < slow_operation_seconds);
}

static void warm_up(point_t *point) {
    size_t count = point->trial.settings->warm_up, batch = 1;
    if (count == ADAPTIVE) {
        batch = point->batch;
        count = warm_up_batches(point);
    }
    for (double ignored; count; count--)
        trial_time(&point->trial, &ignored, 1, batch);
}

static size_t samples_for_visit(const point_t *point) {
    const trial_t *trial = &point->trial;
    if (trial->settings->iterations != ADAPTIVE)
        return trial->settings->iterations;
    size_t wanted = operations_in(point, visit_seconds) / point->batch;
    wanted = GREATER(MIN_VISIT_SAMPLES, LESSER(wanted, MAX_VISIT_SAMPLES));
    wanted =
        GREATER(wanted, divide_up(trial->settings->buffers, point->batch * trial->shape.window));
    size_t affordable = operations_in(point, allowance(point) - point->spent) / point->batch;
    return GREATER(1, LESSER(wanted, affordable));
}

static void keep(timings_t *timings, const double *times, size_t samples, size_t singles) {
    for (size_t i = 0; i < samples + singles; i++)
        LIST_ADD(i < samples ? &timings->samples : &timings->singles, times[i]);
}

static status_t sample(point_t *point) {
    trial_t *trial = &point->trial;
    size_t samples = samples_for_visit(point), singles = point->batch > 1 ? VISIT_SINGLES : 0;
    SCOPED double *times = allocate(samples + singles, sizeof *times);
    tuning_apply(trial, point->chunk);
    trial_arm(trial, trial->settings->buffers);
    warm_up(point);
    trial_poison(trial);
    trial_time(trial, times, samples, point->batch);
    trial_time(trial, times + samples, singles, 1);
    TRY(trial_check(trial));

    keep(&point->own, times, samples, singles);
    trial_agree(trial, times, samples + singles);
    keep(&point->slowest, times, samples, singles);
    if (trial->pattern->collective) {
        point->rank_mean = stats_summarise(point->own.samples.items, point->own.samples.count).mean;
        trial_agree(trial, &point->rank_mean, 1);
    }
    stats_sort(times, samples);
    point->operation_seconds = stats_median(times, samples);
    point->visits++;
    return STATUS_OK;
}

// How far the interval reaches from the median, in percent.
static double imprecision(timings_t *timings) {
    summary_t summary = stats_summarise(timings->samples.items, timings->samples.count);
    return 100 * fmax(summary.high - summary.median, summary.median - summary.low) / summary.median;
}

bool timings_are_precise(timings_t *timings, double percent) {
    return imprecision(timings) <= percent;
}

// An interval narrows as the square root of the samples, so a point can tell early that its time
// will not do.
static bool precision_is_out_of_reach(point_t *point) {
    double excess = imprecision(&point->slowest) / point->trial.settings->precision;
    double growth = fmax(default_sampling_seconds / point->spent_sampling,
                         DEFAULT_SAMPLING_OPERATIONS / (double)point->slowest.samples.count);
    return growth <= 3 && excess * excess > growth;
}

static bool has_enough(point_t *point) {
    const settings_t *settings = point->trial.settings;
    if (settings->iterations != ADAPTIVE ||
        point->spent + 2 * point->operation_seconds > allowance(point))
        return true;
    bool visits_are_short = operations_in(point, visit_seconds) >= MIN_VISIT_SAMPLES;
    if (point->visits < (visits_are_short ? MIN_SHORT_VISITS : MIN_VISITS) ||
        point->slowest.samples.count < MIN_SAMPLES)
        return false;
    return timings_are_precise(&point->slowest, settings->precision) ||
           (settings->time == 0 && precision_is_out_of_reach(point));
}

// Runs one step of a point's life and books its time.
static status_t account(point_t *point, status_t (*step)(point_t *point)) {
    double start = clock_seconds();
    TRY(step(point));
    double seconds = clock_seconds() - start;
    trial_agree(&point->trial, &seconds, 1);
    point->spent += seconds;
    point->spent_sampling += step == sample ? seconds : 0;
    return STATUS_OK;
}

static status_t advance(point_t *point) {
    if (!point->visits)
        TRY(account(point, begin));
    TRY(account(point, sample));
    point->finished = has_enough(point);
    // A fault that set in during the timed operations would hide behind their earlier deliveries.
    return point->finished ? trial_verify(&point->trial) : STATUS_OK;
}

void point_visit(point_t *point, workspace_t *workspace) {
    const pattern_t *pattern = point->trial.pattern;
    if (!point->visits && pattern->is_erratic && pattern->is_erratic(&point->trial) &&
        predict_time(point, workspace) != STATUS_OK)
        point_fail(point, OUTCOME_SKIPPED, failure_reason());
    else if (advance(point) != STATUS_OK)
        point_fail(point, OUTCOME_WRONG, failure_reason());
}

static void operate_once(void *trial) {
    trial_estimate(trial, 1, 1);
}

void point_trace(point_t *point) {
    trial_t *trial = &point->trial;
    tuning_apply(trial, point->chunk);
    trial_arm(trial, 1);
    operate_once(trial);
    copy_tally_t tally;
    if (path_observe(trial->team->crowd, operate_once, trial, &tally) != STATUS_OK) {
        point->path = text_intern(failure_reason());
        return;
    }
    path_add_up(trial->team->comm, &tally);
    point->path = path_in_words(&tally, trial->bytes);
}

void point_release(point_t *point) {
    workspace_dismiss(&point->trial);
    free(point->slowest.samples.items);
    free(point->slowest.singles.items);
    free(point->own.samples.items);
    free(point->own.singles.items);
}
