// stagemark run
#include <stdlib.h>

#include "cli/analysis/analysis.h"
#include "cli/commands.h"
#include "cli/run/sites.h"
#include "common/base/files.h"

typedef struct {
    selection_t selection;
    const char *launcher, *folder, *label;
    size_t ranks, launches;
    select_time_t select_gpu;
    texts_t variants;
    double timeout;
} choices_t;

static const option_t options[] = {
    {"quick", 0, OPTION_FLAG, offsetof(choices_t, selection.quick),
     .help = "one launch, over fewer sizes"},
    {"launches", 0, OPTION_COUNT, offsetof(choices_t, launches), "N", .min = 1, .max = 1000,
     .help = "of each benchmark; default 3"},
    {"only", 0, OPTION_CHOICES, offsetof(choices_t, selection.benchmarks), "BENCHMARK,...",
     .choices = benchmark_names, .help = "default: all but bibandwidth"},
    {"message-size", 'm', OPTION_SIZE_RANGE, offsetof(choices_t, selection.range), "MIN:MAX",
     .help = "measure within these sizes"},
    {"variant", 0, OPTION_TEXTS, offsetof(choices_t, variants), "NAME:VAR=VALUE...",
     .help = "measure with these variables set, in turn with the other variants, and compare them"},
    LAUNCHER_OPTIONS(choices_t, "ranks for halo and allreduce; default 2"),
    {"timeout", 0, OPTION_NUMBER, offsetof(choices_t, timeout), "SECONDS", .min = 0.1, .max = 1e6,
     .help = "give up on an operation that takes this long; default 60"},
    {"label", 0, OPTION_TEXT, offsetof(choices_t, label), "TEXT", .help = "name these results"},
    {"output", 'o', OPTION_TEXT, offsetof(choices_t, folder), "DIR",
     .help = "the results folder; default: a new one under results/"},
};

static const command_t command = {.name = "stagemark run",
                                  .summary =
                                      "Measures all that this machine can run, and reports on it.",
                                  .options = options,
                                  .option_count = COUNT_OF(options)};

typedef struct {
    series_t series;
    abilities_t abilities[SITE_LIMIT];
} entry_t;

typedef struct {
    choices_t choices;
    launcher_t launcher;
    sites_t sites;
    entry_t *entries;
    size_t entry_count, opened;
} run_t;

static const char *new_folder_name(void) {
    char name[32];
    struct tm parts;
    time_t now = time(NULL);
    if (!localtime_r(&now, &parts) || !strftime(name, sizeof name, "results/%F-%H%M%S", &parts))
        die("the date cannot be read");
    const char *folder = text_intern(name);
    for (int suffix = 2; file_exists(".", folder); suffix++)
        folder = text_keep("%s-%d", name, suffix);
    return folder;
}

static status_t name_entries(run_t *run) {
    choices_t *choices = &run->choices;
    if (choices->variants.count == 1)
        return FAIL(STATUS_USAGE,
                    "one --variant has nothing to be compared with; add one such as 'default:'");
    if (choices->variants.count && choices->label)
        return FAIL(STATUS_USAGE, "each --variant is labelled by its name; leave out --label");
    if (GREATER(choices->selection.range.min, choices->selection.range.max) > MESSAGE_LIMIT)
        return FAIL(STATUS_USAGE,
                    "-m: a message must be under 2 GiB, the most that an MPI count holds");
    choices->folder = choices->folder ? choices->folder : new_folder_name();
    run->entry_count = GREATER(1, choices->variants.count);
    run->entries = allocate(run->entry_count, sizeof *run->entries);
    run->entries[0].series = (series_t){.label = choices->label, .folder = choices->folder};
    for (size_t i = 0; i < choices->variants.count; i++) {
        TRY(series_parse_variant(&run->entries[i].series, choices->variants.items[i],
                                 choices->folder));
        for (size_t other = 0; other < i; other++)
            if (run->entries[other].series.label == run->entries[i].series.label)
                return FAIL(STATUS_USAGE, "two variants are named '%s'",
                            run->entries[i].series.label);
    }
    return STATUS_OK;
}

static status_t launch_job(run_t *run, size_t site, size_t job, entry_t *entry, size_t launch) {
    stand_t stand = run->sites.items[site].stand;
    abilities_t abilities = entry->abilities[site];
    if (!(run->sites.items[site].hosts & BIT(job_ranks(job))))
        return STATUS_OK;
    if (job_ranks(job) == ON_ONE_RANK)
        stand = (stand_t){.ranks = 1, .mps = stand.mps};
    const char *name = text_keep("%s%s%s%s", run->entry_count > 1 ? entry->series.label : "",
                                 run->entry_count > 1 ? ": " : "", job_name(job),
                                 abilities.spans_nodes && stand.ranks > 1 ? ", across nodes" : "");
    // Where a sweep ends the launch, those after it get another.
    status_t status = STATUS_OK;
    for (size_t done = 0; status == STATUS_OK && !process_interrupted();) {
        texts_t arguments = {0};
        job_arguments(job, done, &run->choices.selection, abilities, &arguments);
        if (!arguments.count)
            break;
        if (run->choices.timeout > 0)
            WORDS_ADD(&arguments, "--timeout", text_keep("%g", run->choices.timeout));
        fprintf(stderr, "launch %zu of %zu: %s\n", launch, run->choices.launches, name);
        size_t begun;
        status =
            series_launch(&entry->series, &run->launcher, stand, &arguments, name, launch, &begun);
        done += begun;
        free(arguments.items);
    }
    return status;
}

static status_t measure(run_t *run) {
    size_t ranks = run->choices.ranks ? run->choices.ranks : run->launcher.ranks;
    TRY(sites_find(&run->sites, &run->launcher, ranks, &run->entries[0].series));
    for (entry_t *entry = run->entries; entry < run->entries + run->entry_count; entry++)
        for (size_t site = 0; site < run->sites.count; site++)
            TRY(site_diagnose(&run->sites, site, &run->launcher, &entry->series,
                              &entry->abilities[site]));
    // Everything takes turns, and a different variant goes first each time, so that drift hits all
    // alike.
    for (size_t launch = 0; launch < run->choices.launches; launch++)
        for (size_t site = 0; site < run->sites.count; site++)
            for (size_t job = 0; job < job_count(); job++)
                for (size_t i = 0; i < run->entry_count; i++)
                    TRY(launch_job(run, site, job, &run->entries[(i + launch) % run->entry_count],
                                   launch + 1));
    return STATUS_OK;
}

static status_t present(const run_t *run) {
    SCOPED const char **folders = allocate(run->entry_count, sizeof *folders);
    size_t count = 0;
    for (size_t i = 0; i < run->entry_count; i++) {
        const series_t *series = &run->entries[i].series;
        if (!series->rows.count)
            continue;
        folders[count++] = series->folder;
        printf(run->entry_count > 1 ? "\n== %s\n" : "\n", series->label);
        TRY(report_folder(series->folder));
    }
    if (count < 2)
        return count
                   ? STATUS_OK
                   : FAIL(STATUS_UNSUPPORTED, "nothing that was asked for could be measured here");
    printf("\n== the variants side by side\n");
    return compare_folders(folders, count, run->choices.folder);
}

static status_t conclude(run_t *run) {
    size_t failures = 0;
    for (size_t i = 0; i < run->entry_count; i++) {
        series_t *series = &run->entries[i].series;
        failures += series->failures;
        if (!process_interrupted())
            facts_set(&series->facts, "state", "complete");
        TRY(series_save(series));
    }
    if (process_interrupted())
        return FAIL(STATUS_FAILED, "interrupted; 'stagemark report %s' shows what was measured",
                    run->entries[0].series.folder);
    status_t status = present(run);
    if (failures)
        return FAIL(STATUS_FAILED, "%zu launch%s failed, as said above; the rest is in %s",
                    failures, failures > 1 ? "es" : "", run->choices.folder);
    return status;
}

static status_t perform(run_t *run, int argc, char **argv) {
    choices_t *choices = &run->choices;
    choices->launches = choices->launches ? choices->launches : choices->selection.quick ? 1 : 3;
    TRY(name_entries(run));
    TRY(launcher_open(&run->launcher, choices->launcher, choices->select_gpu));
    for (; run->opened < run->entry_count; run->opened++) {
        series_t *series = &run->entries[run->opened].series;
        TRY(series_open(series, argc, argv));
        facts_add(&series->facts, "launcher", "%s", words_join(&run->launcher.words));
    }
    process_catch_interrupts();
    status_t status = measure(run);
    const char *reason = text_intern(failure_reason());
    mps_stop(&run->sites.mps);
    return status == STATUS_OK || process_interrupted() ? conclude(run)
                                                        : FAIL(status, "%s", reason);
}

status_t command_run(int argc, char **argv) {
    run_t run = {.choices.selection.benchmarks = DEFAULT_BENCHMARKS};
    invocation_t invocation;
    status_t status = options_parse(&command, argc, argv, &run.choices, &invocation);
    if (status == STATUS_OK && !options_answer(&command, invocation.request))
        status = perform(&run, argc, argv);
    for (size_t i = 0; i < run.entry_count; i++) {
        series_t *series = &run.entries[i].series;
        if (i < run.opened && !series->rows.count && results_discard(series->folder) != STATUS_OK)
            status = STATUS_FAILED;
        series_release(series);
    }
    free(run.entries);
    free(run.choices.variants.items);
    launcher_close(&run.launcher);
    return status;
}
