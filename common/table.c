#include "common/table.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include "common/base/sizes.h"

static void add_text(char **title, const char *name, const char *value) {
    if (value && *value)
        text_append(title, ", %s %s", name, value);
}

static char *series_name(const row_t *row) {
    char *name = text_format("%s", row->benchmark);
    add_text(&name, "algorithm", row->algorithm);
    add_text(&name, "phase", row->phase);
    add_text(&name, "route", row->route);
    add_text(&name, "pair", row->pair);
    return name;
}

const char *row_point_name(const row_t *row) {
    SCOPED char *title = series_name(row);
    text_append(&title, ", %s", size_format(row->bytes).text);
    return text_intern(title);
}

static void print_heading(const row_t *row) {
    SCOPED char *name = series_name(row);
    SCOPED char *about = text_format("%s memory", row->memory);
    if (row->host_memory)
        text_append(&about, " through %s", row->host_memory);
    if (row->ranks > 1)
        text_append(&about, ", %zu ranks on %zu node%s", row->ranks, row->nodes,
                    row->nodes > 1 ? "s" : "");
    add_text(&about, "link", row->link);
    add_text(&about, "hosts", row->hosts);
    add_text(&about, "layout", row->layout);
    if (row->window)
        text_append(&about, ", window %zu", row->window);
    if (row->fields > 1)
        text_append(&about, ", %zu fields", row->fields);
    if (row->subdomain)
        text_append(&about, ", subdomain %s", size_format(row->subdomain).text);
    if (row->op)
        text_append(&about, ", %s of %s%s", row->op, row->datatype,
                    text_equal(row->in_place, "yes") ? " in place" : "");
    if (text_equal(row->add_one, "yes"))
        text_append(&about, ", adding one");
    add_text(&about, "label", row->label);
    printf("%s (%s)\n", name, about);
    if (text_equal(row->link, link_names[LINK_SAME_GPU]))
        printf("%s\n", same_gpu_caveat);
    printf("%12s %10s %21s %10s %10s %10s %10s %9s", "size", "median us", "95% interval", "min",
           "mean", "p99", "first", "GB/s");
    printf("%s %8s  status\n", row->algorithm ? "  bus GB/s" : "", "samples");
}

// Four digits, or all before the point.
static void print_number(int width, double value) {
    if (isnan(value))
        printf(" %*s", width, "-");
    else
        printf(" %*.*f", width, (value < 1000) + (value < 100) + (value < 10), value);
}

static void print_row(const row_t *row) {
    const double times[] = {row->median_us, row->ci_low_us, row->ci_high_us, row->min_us,
                            row->mean_us,   row->p99_us,    row->first_us};
    printf("%12s", size_format(row->bytes).text);
    for (size_t i = 0; i < COUNT_OF(times); i++)
        print_number(10, times[i]);
    print_number(9, row->gb_per_s);
    if (row->algorithm)
        print_number(9, row->bus_gb_per_s);
    printf(" %8zu  %s", row->samples, row->status);
    if (!isnan(row->hidden_percent))
        printf("; hides %.0f%% of the exchange", row->hidden_percent);
    if (row->path)
        printf("; %s", row->path);
    putchar('\n');
}

// Only the note's first sentence: the cure is in the error message, and in the CSV.
static void print_untimed(const row_t *first, const row_t *last) {
    const char *end = strstr(first->note, ". ");
    printf("%12s  ", size_format(first->bytes).text);
    if (last != first)
        printf("to %s ", size_format(last->bytes).text);
    printf("%s: %.*s\n", first->status, end ? (int)(end - first->note) : INT_MAX, first->note);
}

static bool share_series(const row_t *a, const row_t *b) {
    row_t resized = *b;
    resized.bytes = a->bytes;
    return rows_share_point(a, &resized);
}

static bool skipped_alike(const row_t *a, const row_t *b) {
    return text_equal(a->status, outcome_names[OUTCOME_SKIPPED]) &&
           text_equal(a->status, b->status) && text_equal(a->note, b->note) && share_series(a, b);
}

static void explain_status(const rows_t *rows, outcome_t outcome, const char *meaning) {
    for (size_t i = 0; i < rows->count; i++)
        if (text_equal(rows->items[i].status, outcome_names[outcome])) {
            printf("\n%s: %s\n", outcome_names[outcome], meaning);
            return;
        }
}

void table_print(const rows_t *rows) {
    for (size_t i = 0; i < rows->count; i++) {
        const row_t *row = &rows->items[i];
        if (i == 0 || !share_series(row - 1, row)) {
            printf("%s", i ? "\n" : "");
            print_heading(row);
        }
        while (i + 1 < rows->count && skipped_alike(row, &rows->items[i + 1]))
            i++;
        if (row->samples)
            print_row(row);
        else
            print_untimed(row, &rows->items[i]);
    }
    explain_status(rows, OUTCOME_TIMESLICED,
                   "the ranks took turns on one GPU, so these times are its scheduler's. "
                   "Give each rank a GPU, or start MPS, as 'stagemark run' does.");
    explain_status(rows, OUTCOME_OVERSUBSCRIBED,
                   "the ranks took turns on a core, so these times are the "
                   "scheduler's. Give each rank a core.");
}
