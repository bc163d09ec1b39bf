// The results format, as docs/results-format.md describes it.
#pragma once

#include "common/base/names.h"
#include "common/base/support.h"

#define RESULTS_FORMAT_VERSION 1
#define RESULTS_FILE "results.csv"
#define SYSTEM_FILE "system.csv"
// A fact of a launch that has come to its second sweep or further.
#define SWEEPS_BEGUN_KEY "sweeps_begun"

// One point in one launch. An empty cell is NULL or "" for text, 0 for a count, NAN for a number.
// A row owns no text: it points at literals and interned strings.
typedef struct {
    const char *label, *benchmark, *route, *memory, *host_memory, *link;
    size_t ranks, nodes, bytes, launch, samples;
    double median_us, ci_low_us, ci_high_us, min_us, mean_us, p99_us, first_us, gb_per_s;
    const char *status;
    size_t window, buffers;
    const char *add_one, *pairs, *pair, *hosts;
    const char *algorithm, *datatype, *op, *in_place;
    double bus_gb_per_s;
    size_t fields;
    const char *layout, *phase;
    size_t subdomain;
    double hidden_percent;
    const char *tuning, *path, *note;
    double rank_mean_us;
} row_t;

typedef LIST(row_t) rows_t;

typedef enum { CELL_TEXT, CELL_COUNT, CELL_NUMBER } cell_type_t;

typedef struct {
    const char *name;
    cell_type_t type;
    size_t offset; // in row_t
    bool is_key;   // rows that agree in every key column are launches of one point
} column_t;

extern const column_t result_columns[];
extern const size_t result_column_count;

row_t row_empty(void);
// The cell of a column of that type. An empty text is "".
size_t row_count(const row_t *row, const column_t *column);
const char *row_text(const row_t *row, const column_t *column);
// An allreduce's bus bandwidth, from its algorithm bandwidth and its ranks.
double row_bus_gb_per_s(const row_t *row);
// What overlapping saves of compute and exchange in turn, as a share of `whole` from 0 to 1.
double overlap_saving(double compute, double exchange, double overlapped, double whole);
bool rows_share_point(const row_t *a, const row_t *b);
void results_write(FILE *out, const rows_t *rows);

// One line of system.csv. Keys may repeat. Both texts are interned.
typedef struct {
    const char *key, *value;
} fact_t;

typedef LIST(fact_t) facts_t;

// Starts with the format version, our own version and commit, the command and the time.
facts_t facts_begin(int argc, char **argv);
// Adds a fact unless the very same one is there.
void facts_add(facts_t *facts, const char *key, const char *format, ...) PRINTF_LIKE(3);
// Gives the first fact of that key a new value, or adds it.
void facts_set(facts_t *facts, const char *key, const char *value);
// The first value of `key`, or NULL.
const char *facts_find(const facts_t *facts, const char *key);

// Replaces both files of a results folder, each in one step.
status_t results_save(const char *folder, const rows_t *rows, const facts_t *facts);
// Removes them again where nothing was measured, so that the same command can be retried.
status_t results_discard(const char *folder);
