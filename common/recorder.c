#include "common/recorder.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/base/files.h"
#include "common/row_wire.h"
#include "common/table.h"

// A failing rank cannot use MPI, so it leaves its row here. Rank 0 finds it when it stalls
// or is stopped.
static const char last_words_file[] = ".failed-row";

static rows_t rows_that_were_put(const rows_t *all) {
    rows_t rows = {0};
    for (size_t i = 0; i < all->count; i++)
        if (all->items[i].status)
            LIST_ADD(&rows, all->items[i]);
    return rows;
}

static status_t save(recorder_t *recorder) {
    if (!recorder->is_root || !recorder->folder)
        return STATUS_OK;
    double start = clock_seconds();
    rows_t rows = rows_that_were_put(&recorder->rows);
    status_t status = results_save(recorder->folder, &rows, &recorder->facts);
    free(rows.items);
    recorder->rows_saved = recorder->rows_put;
    recorder->saved_at = clock_seconds();
    recorder->saving_took = recorder->saved_at - start;
    return status;
}

static void print(const recorder_t *recorder) {
    rows_t rows = rows_that_were_put(&recorder->rows);
    if (rows.count && recorder->csv)
        results_write(stdout, &rows);
    else if (rows.count)
        table_print(&rows);
    free(rows.items);
}

static status_t claim(recorder_t *recorder) {
    if (!recorder->is_root || !recorder->folder)
        return STATUS_OK;
    TRY(folder_claim(recorder->folder, RESULTS_FILE));
    return save(recorder);
}

status_t recorder_open(recorder_t *recorder, const job_t *job, const char *folder, bool csv,
                       facts_t facts) {
    *recorder = (recorder_t){.is_root = job->rank == 0,
                             .csv = csv,
                             .folder = folder,
                             .facts = facts,
                             .lock = PTHREAD_MUTEX_INITIALIZER};
    facts_set(&recorder->facts, "state", "partial");
    status_t status = job_agree_with_root(claim(recorder));
    if (status != STATUS_OK)
        free(recorder->facts.items);
    return status;
}

size_t recorder_reserve(recorder_t *recorder, size_t count) {
    pthread_mutex_lock(&recorder->lock);
    size_t first = recorder->rows.count;
    while (count--)
        LIST_ADD(&recorder->rows, (row_t){0});
    pthread_mutex_unlock(&recorder->lock);
    return first;
}

void recorder_put(recorder_t *recorder, size_t index, row_t row) {
    pthread_mutex_lock(&recorder->lock);
    recorder->rows_put += !recorder->rows.items[index].status;
    recorder->rows.items[index] = row;
    pthread_mutex_unlock(&recorder->lock);
}

void recorder_focus(recorder_t *recorder, row_t row) {
    pthread_mutex_lock(&recorder->lock);
    recorder->focus = row;
    pthread_mutex_unlock(&recorder->lock);
}

void recorder_note(recorder_t *recorder, const char *key, const char *value) {
    pthread_mutex_lock(&recorder->lock);
    facts_set(&recorder->facts, key, value);
    pthread_mutex_unlock(&recorder->lock);
}

void recorder_checkpoint(recorder_t *recorder) {
    pthread_mutex_lock(&recorder->lock);
    bool is_due = recorder->rows_put >= 2 * recorder->rows_saved ||
                  clock_seconds() - recorder->saved_at >= 20 * recorder->saving_took;
    status_t status = is_due ? save(recorder) : STATUS_OK;
    pthread_mutex_unlock(&recorder->lock);
    if (status != STATUS_OK) {
        recorder_focus(recorder, (row_t){0}); // the point is not to blame
        die("%s", failure_reason());
    }
}

void recorder_gather(recorder_t *recorder) {
    rows_t own = rows_that_were_put(&recorder->rows);
    rows_gather(&own);
    pthread_mutex_lock(&recorder->lock);
    free(recorder->rows.items);
    recorder->rows = own;
    pthread_mutex_unlock(&recorder->lock);
}

static status_t judge_rows(const rows_t *rows, status_t status) {
    size_t wrong = 0;
    const row_t *first = NULL;
    for (size_t i = 0; i < rows->count; i++)
        if (text_equal(rows->items[i].status, outcome_names[OUTCOME_WRONG]) && !wrong++)
            first = &rows->items[i];
    if (!first)
        return status;
    return FAIL(STATUS_FAILED,
                "%zu point%s delivered wrong data and ha%s no timing, first %s: %s. 'stagemark "
                "doctor' looks for the cause",
                wrong, wrong > 1 ? "s" : "", wrong > 1 ? "ve" : "s", row_point_name(first),
                first->note);
}

static status_t conclude(recorder_t *recorder, status_t status) {
    print(recorder);
    if (!recorder->rows.count && recorder->folder)
        TRY(results_discard(recorder->folder));
    else if (recorder->folder)
        TRY(save(recorder));
    return judge_rows(&recorder->rows, status);
}

status_t recorder_close(recorder_t *recorder, status_t status) {
    if (recorder->is_root)
        status = conclude(recorder, status);
    free(recorder->rows.items);
    free(recorder->facts.items);
    return job_agree_with_root(status);
}

static void replace_row(rows_t *rows, row_t row) {
    for (size_t i = 0; i < rows->count; i++)
        if (rows_share_point(&rows->items[i], &row)) {
            rows->items[i] = row;
            return;
        }
    LIST_ADD(rows, row);
}

static bool take_last_words(recorder_t *recorder) {
    row_t failed = {0};
    if (!recorder->folder || !row_collect(recorder->folder, last_words_file, &failed))
        return false;
    replace_row(&recorder->rows, failed);
    recorder->focus = (row_t){0}; // a failure of ours would now be only the consequence
    return true;
}

// Some launchers end the other ranks with SIGKILL, which leaves no time for a rescue.
void recorder_catch_up(void *context) {
    recorder_t *recorder = context;
    pthread_mutex_lock(&recorder->lock);
    if (recorder->is_root &&
        (take_last_words(recorder) || recorder->rows_put > recorder->rows_saved) &&
        save(recorder) != STATUS_OK)
        recorder->saving_took = 0; // so the next checkpoint tries too, and reports it
    pthread_mutex_unlock(&recorder->lock);
}

void recorder_rescue(void *context, guard_end_t end, const char *reason) {
    recorder_t *recorder = context;
    pthread_mutex_lock(&recorder->lock); // for good: the process is ending
    row_t failed = end == GUARD_STOPPED ? (row_t){0} : recorder->focus;
    failed.status = outcome_names[end == GUARD_HUNG ? OUTCOME_HUNG : OUTCOME_CRASHED];
    failed.note = reason;
    if (!recorder->is_root) {
        if (recorder->folder && failed.benchmark)
            row_leave(recorder->folder, last_words_file, &failed);
        return;
    }
    if (!take_last_words(recorder) && failed.benchmark)
        replace_row(&recorder->rows, failed);
    if (save(recorder) != STATUS_OK && !strstr(reason, failure_reason()))
        say("%s", failure_reason());
    print(recorder);
    if (fflush(stdout) != 0)
        say("cannot write to standard output: %s", strerror(errno));
}
