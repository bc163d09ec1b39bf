#include "cli/run/series.h"

#include <stdlib.h>
#include <string.h>

#include "cli/input/results_read.h"
#include "common/base/files.h"

status_t series_parse_variant(series_t *series, const char *text, const char *parent) {
    static const char variable_letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    size_t length = strcspn(text, ":");
    if (!text[length] || !length || *text == '.' || memchr(text, '/', length))
        return FAIL(STATUS_USAGE,
                    "--variant '%s' must start with a name for a folder and a colon, as in "
                    "'no-ipc:UCX_TLS=^cuda_ipc'",
                    text);
    series->label = text_keep("%.*s", (int)length, text);
    series->folder = text_keep("%s/%s", parent, series->label);
    TRY(words_split(text + length + 1, &series->environment));
    for (size_t i = 0; i < series->environment.count; i++) {
        const char *word = series->environment.items[i];
        if (*word == '=' || word[strspn(word, variable_letters)] != '=')
            return FAIL(STATUS_USAGE,
                        "--variant '%s': '%s' is not NAME=VALUE; put spaces between variables",
                        text, word);
    }
    return STATUS_OK;
}

status_t series_open(series_t *series, int argc, char **argv) {
    series->facts = facts_begin(argc, argv);
    facts_set(&series->facts, "command",
              text_keep("stagemark %s", facts_find(&series->facts, "command")));
    facts_set(&series->facts, "state", "partial");
    TRY(folder_claim(series->folder, RESULTS_FILE));
    return series_save(series);
}

status_t series_save(const series_t *series) {
    return results_save(series->folder, &series->rows, &series->facts);
}

void series_release(series_t *series) {
    free(series->environment.items);
    free(series->rows.items);
    free(series->facts.items);
}

void series_note(series_t *series, const char *key, const char *text) {
    size_t before = series->facts.count;
    facts_add(&series->facts, key, "%s", text);
    if (series->facts.count > before)
        fprintf(stderr, "%s: %s\n", key, text);
}

static status_t take_in(series_t *series, const char *folder, size_t launch, size_t *sweeps_begun) {
    // The run has its own of these.
    static const char *const own_keys[] = {"command", "time", "state", SWEEPS_BEGUN_KEY, NULL};
    size_t first = series->rows.count;
    facts_t facts = {0};
    status_t status = results_read(folder, &series->rows, &facts);
    for (size_t i = first; i < series->rows.count; i++)
        series->rows.items[i].launch = launch;
    for (size_t i = 0; i < facts.count; i++)
        if (choice_find(own_keys, facts.items[i].key) < 0)
            facts_add(&series->facts, facts.items[i].key, "%s", facts.items[i].value);
    const char *begun = facts_find(&facts, SWEEPS_BEGUN_KEY);
    if (begun)
        *sweeps_begun = GREATER(1, strtoul(begun, NULL, 10));
    free(facts.items);
    return status;
}

static status_t keep_log(const series_t *series, const char *errors) {
    const char *text = file_text(errors), *name = "failures.log";
    const char *earlier = file_text(text_keep("%s/%s", series->folder, name));
    output_file_t log;
    TRY(file_create(&log, series->folder, name));
    fprintf(log.stream, "%s%s", earlier, text);
    return file_commit(&log);
}

status_t series_launch(series_t *series, const launcher_t *launcher, stand_t stand,
                       const texts_t *arguments, const char *name, size_t launch,
                       size_t *sweeps_begun) {
    *sweeps_begun = 1;
    // If this program is killed, the launch's rows so far are there.
    const char *folder = text_keep("%s/last-launch", series->folder),
               *errors = text_keep("%s/errors", folder);
    facts_add(&series->facts, "launched", "stagemark-%s", words_join(arguments));
    TRY(folder_create(folder));
    texts_t words = {0};
    WORDS_ADD(&words, arguments->items[0], "-o", folder);
    if (series->label)
        WORDS_ADD(&words, text_keep("--label=%s", series->label));
    words_extend(&words, arguments, 1);
    stand.environment = series->environment;
    int exit_status = launcher_run(launcher, &stand, &words,
                                   (process_t){.output = "/dev/null", .errors = errors});
    free(words.items);

    if (exit_status != 0 && !process_interrupted()) {
        bool skipped = exit_status == STATUS_UNSUPPORTED;
        series_note(series, skipped ? "skipped" : "failed",
                    text_keep("%s: %s", name, launch_complaint(errors, exit_status)));
        series->failures += !skipped;
        if (!skipped)
            TRY(keep_log(series, errors));
    }
    if (file_exists(folder, RESULTS_FILE))
        TRY(take_in(series, folder, launch, sweeps_begun));
    TRY(series_save(series));
    return folder_remove(folder);
}
