#include "common/base/results.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "common/base/csv.h"
#include "common/base/files.h"
#include "common/base/version.h"

// clang-format off
#define TYPE_OF(field) \
    _Generic(((row_t *)0)->field, size_t: CELL_COUNT, double: CELL_NUMBER, default: CELL_TEXT)
#define KEY(field) {#field, TYPE_OF(field), offsetof(row_t, field), true}
#define VALUE(field) {#field, TYPE_OF(field), offsetof(row_t, field), false}

const column_t result_columns[] = {
    KEY(label), KEY(benchmark), KEY(route), KEY(memory), KEY(host_memory), KEY(link), KEY(ranks),
    KEY(nodes), KEY(bytes), VALUE(launch), VALUE(samples), VALUE(median_us), VALUE(ci_low_us),
    VALUE(ci_high_us), VALUE(min_us), VALUE(mean_us), VALUE(p99_us), VALUE(first_us),
    VALUE(gb_per_s), VALUE(status),
    KEY(window), KEY(buffers), KEY(add_one), KEY(pairs), KEY(pair), VALUE(hosts),
    KEY(algorithm), KEY(datatype), KEY(op), KEY(in_place), VALUE(bus_gb_per_s),
    KEY(fields), KEY(layout), KEY(phase), KEY(subdomain), VALUE(hidden_percent),
    VALUE(tuning), VALUE(path), VALUE(note), VALUE(rank_mean_us),
};
// clang-format on
const size_t result_column_count = COUNT_OF(result_columns);

row_t row_empty(void) {
    row_t row = {0};
    for (size_t i = 0; i < result_column_count; i++)
        if (result_columns[i].type == CELL_NUMBER)
            *(double *)((char *)&row + result_columns[i].offset) = NAN;
    return row;
}

size_t row_count(const row_t *row, const column_t *column) {
    return *(const size_t *)((const char *)row + column->offset);
}

const char *row_text(const row_t *row, const column_t *column) {
    const char *text = *(const char *const *)((const char *)row + column->offset);
    return text ? text : "";
}

double row_bus_gb_per_s(const row_t *row) {
    return row->gb_per_s * 2 * (double)(row->ranks - 1) / (double)row->ranks;
}

double overlap_saving(double compute, double exchange, double overlapped, double whole) {
    double share = (compute + exchange - overlapped) / whole;
    return isnan(share) ? NAN : fmin(fmax(share, 0), 1);
}

bool rows_share_point(const row_t *a, const row_t *b) {
    for (size_t i = 0; i < result_column_count; i++) {
        const column_t *column = &result_columns[i];
        if (column->is_key &&
            !(column->type == CELL_TEXT ? text_equal(row_text(a, column), row_text(b, column))
                                        : row_count(a, column) == row_count(b, column)))
            return false;
    }
    return true;
}

static void write_cell(FILE *out, cell_type_t type, const void *field) {
    if (type == CELL_TEXT)
        csv_write_cell(out, *(const char *const *)field);
    else if (type == CELL_COUNT && *(const size_t *)field)
        fprintf(out, "%zu", *(const size_t *)field);
    else if (type == CELL_NUMBER && isfinite(*(const double *)field))
        fprintf(out, "%.7g", *(const double *)field);
}

void results_write(FILE *out, const rows_t *rows) {
    for (size_t i = 0; i < result_column_count; i++)
        fprintf(out, "%s%c", result_columns[i].name, i + 1 < result_column_count ? ',' : '\n');
    for (size_t r = 0; r < rows->count; r++)
        for (size_t i = 0; i < result_column_count; i++) {
            const column_t *column = &result_columns[i];
            write_cell(out, column->type, (const char *)&rows->items[r] + column->offset);
            putc(i + 1 < result_column_count ? ',' : '\n', out);
        }
}

void facts_add(facts_t *facts, const char *key, const char *format, ...) {
    SCOPED char *value = NULL;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&value, format, arguments) < 0)
        die("out of memory");
    va_end(arguments);
    fact_t fact = {text_intern(key), text_intern(value)};
    for (size_t i = 0; i < facts->count; i++)
        if (facts->items[i].key == fact.key && facts->items[i].value == fact.value)
            return;
    LIST_ADD(facts, fact);
}

static fact_t *find_fact(const facts_t *facts, const char *key) {
    for (size_t i = 0; i < facts->count; i++)
        if (text_equal(facts->items[i].key, key))
            return &facts->items[i];
    return NULL;
}

void facts_set(facts_t *facts, const char *key, const char *value) {
    fact_t *fact = find_fact(facts, key);
    if (fact)
        fact->value = text_intern(value);
    else
        facts_add(facts, key, "%s", value);
}

const char *facts_find(const facts_t *facts, const char *key) {
    const fact_t *fact = find_fact(facts, key);
    return fact ? fact->value : NULL;
}

facts_t facts_begin(int argc, char **argv) {
    SCOPED char *command = text_format("%s", basename(argv[0]));
    for (int i = 1; i < argc; i++) {
        SCOPED char *word = text_for_shell(argv[i]);
        text_append(&command, " %s", word);
    }
    facts_t facts = {0};
    facts_add(&facts, "format_version", "%d", RESULTS_FORMAT_VERSION);
    facts_add(&facts, "version", "%s", stagemark_version);
    facts_add(&facts, "commit", "%s", stagemark_commit);
    facts_add(&facts, "command", "%s", command);
    facts_add(&facts, "time", "%s", clock_timestamp());
    return facts;
}

status_t results_save(const char *folder, const rows_t *rows, const facts_t *facts) {
    output_file_t file;
    TRY(file_create(&file, folder, RESULTS_FILE));
    results_write(file.stream, rows);
    TRY(file_commit(&file));
    // Last, since it says whether the rows are complete.
    TRY(file_create(&file, folder, SYSTEM_FILE));
    fputs("key,value\n", file.stream);
    for (size_t i = 0; i < facts->count; i++)
        csv_write_record(file.stream, (const char *[]){facts->items[i].key, facts->items[i].value},
                         2);
    return file_commit(&file);
}

status_t results_discard(const char *folder) {
    SCOPED char *results = text_format("%s/%s", folder, RESULTS_FILE);
    SCOPED char *system = text_format("%s/%s", folder, SYSTEM_FILE);
    TRY(folder_remove(results));
    return folder_remove(system);
}
