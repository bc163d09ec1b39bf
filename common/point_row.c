// Turns a point into its row of results.
#include "common/base/stats.h"
#include "common/point.h"
#include "common/tuning.h"

static outcome_t outcome_of(const point_t *point, timings_t *timings) {
    const trial_t *trial = &point->trial;
    if (point->failure != OUTCOME_OK)
        return point->failure;
    if (trial->team->timesliced && memory_is_on_gpu(trial->memory))
        return OUTCOME_TIMESLICED;
    if (trial->team->oversubscribed)
        return OUTCOME_OVERSUBSCRIBED;
    return timings_are_precise(timings, trial->settings->precision) ? OUTCOME_OK : OUTCOME_NOISY;
}

static void add_times(row_t *row, const shape_t *shape, timings_t *timings) {
    double to_microseconds = 1e6 / shape->legs;
    summary_t summary = stats_summarise(timings->samples.items, timings->samples.count);
    seconds_t *singles = timings->singles.count ? &timings->singles : &timings->samples;
    stats_sort(singles->items, singles->count);
    row->samples = summary.count;
    row->median_us = summary.median * to_microseconds;
    row->ci_low_us = summary.low * to_microseconds;
    row->ci_high_us = summary.high * to_microseconds;
    row->min_us = summary.min * to_microseconds;
    row->mean_us = summary.mean * to_microseconds;
    row->p99_us = stats_percentile(singles->items, singles->count, 99) * to_microseconds;
    row->first_us = timings->first * to_microseconds;
    if (shape->bytes_counted > 0)
        row->gb_per_s = shape->bytes_counted / row->median_us / 1e3;
}

row_t point_row(const point_t *point, timings_t *timings) {
    const trial_t *trial = &point->trial;
    const settings_t *settings = trial->settings;
    row_t row = row_empty();
    row.label = settings->label;
    row.benchmark = benchmark_names[trial->pattern->benchmark];
    row.route = route_names[trial->route_id];
    row.memory = memory_names[trial->memory];
    if (BIT(trial->route_id) & (STAGING_ROUTES | COPY_ROUTES) & ~BIT(ROUTE_D2D))
        row.host_memory = memory_names[settings->host_memory];
    row.link = link_names[point->link];
    row.ranks = (size_t)trial->team->size;
    row.nodes = (size_t)trial->team->nodes;
    row.bytes = trial->bytes;
    row.launch = 1;
    row.buffers = settings->buffers;
    row.status = outcome_names[outcome_of(point, timings)];
    row.note = point->note;
    row.path = point->path;
    if (point->failure == OUTCOME_OK && timings->samples.count) {
        add_times(&row, &trial->shape, timings);
        if (trial->pattern->collective)
            row.rank_mean_us = point->rank_mean * 1e6 / trial->shape.legs;
        chunking_t chunking = tuning_chunk(trial, point->chunk);
        if (chunking.bytes)
            row.tuning = text_keep("chunk=%zu signal=%s", chunking.bytes,
                                   chunking.cpu_signals ? "cpu" : "gpu");
    }
    if (trial->pattern->describe)
        trial->pattern->describe(trial, &row);
    return row;
}
