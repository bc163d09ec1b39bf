#include "cli/run/launcher.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/base/files.h"
#include "common/base/version.h"

// Flags that we add, unless the user's command has one that begins like an entry of `unless`.
typedef struct {
    const char *flags[5];
    const char *unless[8];
} addition_t;

struct dialect {
    const char *signs[3]; // in the answer to --version
    addition_t always[3];
    addition_t spreads[3];
    const char *variables[2], *root_variables[3];
};

// Ranks are left unbound, since only they can know which core is near their GPU.
// clang-format off
static const dialect_t dialects[] = {
    {.signs = {"Open MPI", "OpenRTE"},
     .always = {{{"--bind-to", "none"}, {"bind-to", "cpu-", "rankfile", "rf", "map-by"}},
                {{"--oversubscribe"}, {"oversubscribe", "nooversubscribe", "map-by"}}},
     .spreads[SPREAD_ACROSS_NODES] =
         {{"--map-by", "node"}, {"map-by", "N", "nper", "pernode", "rankfile", "rf"}},
     .root_variables = {"OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1"}},
    {.signs = {"HYDRA", "Intel(R) MPI"},
     .spreads = {[SPREAD_WITHIN_NODE] = {{"-ppn", "2"}, {"ppn", "perhost"}},
                 [SPREAD_ACROSS_NODES] = {{"-ppn", "1"}, {"ppn", "perhost"}}},
     // Or Intel's would ignore -ppn inside a batch job.
     .variables = {"I_MPI_JOB_RESPECT_PROCESS_PLACEMENT=0"}},
    // srun's later flags override earlier ones, and those of the allocation.
    {.signs = {"slurm"},
     .always = {{{"--kill-on-bad-exit=1"}, {"K", "kill-on"}},
                {{"--cpu-bind=none"}, {"cpu-bind", "cpu_bind", "hint"}}},
     .spreads = {[SPREAD_WITHIN_NODE] = {.flags = {"--nodes=1", "--ntasks-per-node=2"}},
                 [SPREAD_ACROSS_NODES] = {{"--distribution=cyclic"}, {"m", "distribution"}}}},
    {.signs = {""}}, // any other gets only -n
};
// clang-format on

// What `match` makes of a line of the output: of the last line that it takes, or the first.
static const char *find_in_lines(const char *output, const char *(*match)(const char *line),
                                 bool last) {
    SCOPED char *lines = text_format("%s", output);
    const char *found = NULL;
    for (char *rest = lines, *line; (last || !found) && (line = strsep(&rest, "\r\n"));) {
        const char *text = match(line);
        found = text ? text_intern(text) : found;
    }
    return found;
}

static const char *match_dialect(const char *line) {
    for (size_t i = 0; i + 1 < COUNT_OF(dialects); i++)
        for (const char *const *sign = dialects[i].signs; *sign; sign++)
            if (strstr(line, *sign))
                return dialects[i].signs[0];
    return NULL;
}

static status_t learn_dialect(launcher_t *launcher) {
    const char *folder;
    TRY(folder_create_temporary(&folder));
    const char *answer = text_keep("%s/version", folder),
               *ask[] = {launcher->words.items[0], "--version"};
    process_run(&(process_t){
        .words = {ask, COUNT_OF(ask), 0}, .output = answer, .errors = answer, .timeout = 20});
    const char *sign = find_in_lines(file_text(answer), match_dialect, false);
    for (launcher->dialect = dialects; !text_equal(launcher->dialect->signs[0], sign);)
        launcher->dialect++;
    return folder_remove(folder);
}

// How many words from `word` on give a rank count, which is put in *ranks.
static size_t read_rank_count(const char *word, const char *next, size_t *ranks) {
    static const char *const flags[] = {"--ntasks", "--np", "-np", "-n"};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (strncmp(word, flags[i], strlen(flags[i])) != 0)
            continue;
        const char *rest = word + strlen(flags[i]), *digits = *rest ? rest + (*rest == '=') : next;
        if (!*digits || digits[strspn(digits, "0123456789")])
            continue;
        *ranks = strtoul(digits, NULL, 10);
        return *rest ? 1 : 2;
    }
    return 0;
}

static status_t find_programs(launcher_t *launcher) {
    SCOPED char *own_path = realpath("/proc/self/exe", NULL);
    launcher->programs = text_intern(own_path ? dirname(own_path) : ".");
    if (file_exists(launcher->programs, "stagemark-devices"))
        return STATUS_OK;
    return FAIL(
        STATUS_UNSUPPORTED,
        "the benchmarks are not beside this program in %s; build them with 'make', which needs MPI",
        launcher->programs);
}

status_t launcher_open(launcher_t *launcher, const char *command, select_time_t select_gpu) {
    *launcher = (launcher_t){
        .select_gpu = select_gpu == SELECT_AFTER_INIT ? select_time_names[select_gpu] : NULL};
    TRY(find_programs(launcher));
    texts_t *words = &launcher->words;
    if (command)
        TRY(words_split(command, words));
    else
        LIST_ADD(words, *stagemark_launcher      ? stagemark_launcher
                        : program_exists("srun") ? "srun"
                                                 : "mpiexec");
    if (!words->count || !program_exists(words->items[0]))
        return FAIL(command ? STATUS_USAGE : STATUS_UNSUPPORTED,
                    "the launcher '%s' was not found; load the MPI that stagemark was built with, "
                    "or name its launcher with --launcher",
                    words->count ? words->items[0] : "");
    size_t kept = 1;
    for (size_t i = 1; i < words->count;) {
        size_t taken = read_rank_count(
            words->items[i], i + 1 < words->count ? words->items[i + 1] : "", &launcher->ranks);
        if (!taken)
            words->items[kept++] = words->items[i];
        i += taken ? taken : 1;
    }
    words->count = kept;
    return learn_dialect(launcher);
}

void launcher_close(launcher_t *launcher) {
    free(launcher->words.items);
}

static void add_unless_given(texts_t *words, const launcher_t *launcher,
                             const addition_t *addition) {
    for (size_t i = 1; i < launcher->words.count; i++) {
        const char *word = launcher->words.items[i], *name = word + strspn(word, "-");
        for (const char *const *unless = addition->unless; name > word && *unless; unless++)
            if (strncmp(name, *unless, strlen(*unless)) == 0 &&
                (strlen(*unless) > 1 || name == word + 1))
                return;
    }
    words_add(words, addition->flags);
}

int launcher_run(const launcher_t *launcher, const stand_t *stand, const texts_t *arguments,
                 process_t process) {
    const dialect_t *dialect = launcher->dialect;
    texts_t *words = &process.words;
    words_extend(words, &launcher->words, 0);
    for (size_t i = 0; i < COUNT_OF(dialect->always); i++)
        add_unless_given(words, launcher, &dialect->always[i]);
    add_unless_given(words, launcher, &dialect->spreads[stand->spread]);
    WORDS_ADD(words, "-n", text_keep("%zu", stand->ranks));

    // env(1) carries variables to every node under any launcher. An MPS daemon renumbers the
    // GPUs that it was given, so its clients must not choose among them again.
    if (stand->mps || stand->environment.count)
        WORDS_ADD(words, "env");
    if (stand->mps)
        WORDS_ADD(words, "-u", "CUDA_VISIBLE_DEVICES",
                  text_keep("CUDA_MPS_PIPE_DIRECTORY=%s", stand->mps));
    words_extend(words, &stand->environment, 0);
    WORDS_ADD(words, text_keep("%s/stagemark-%s", launcher->programs, arguments->items[0]));
    words_extend(words, arguments, 1);
    if (launcher->select_gpu)
        WORDS_ADD(words, "--select-gpu", launcher->select_gpu);

    texts_t environment = {0};
    words_extend(&environment, &process.environment, 0);
    words_add(&environment, dialect->variables);
    if (geteuid() == 0)
        words_add(&environment, dialect->root_variables);
    process.environment = environment;
    int exit_status = process_run(&process);
    free(environment.items);
    free(words->items);
    return exit_status;
}

// What one of our programs says in a line, or NULL. A launcher may put a rank's tag or a NUL in
// front of it. A name at the end of a path is the launcher speaking of our program.
static const char *own_words(const char *line) {
    const char *name = strstr(line, "stagemark");
    if (!name || (name > line && name[-1] == '/'))
        return NULL;
    const char *end = name + strspn(name, "abcdefghijklmnopqrstuvwxyz-");
    return strncmp(end, ": ", 2) == 0 ? end + 2 : NULL;
}

static const char *match_own_message(const char *line) {
    const char *words = own_words(line);
    // Progress begins as "3 of 9", and a rank that was stopped is not the cause.
    return words && strncmp(words + strspn(words, "0123456789"), " of ", 4) != 0 &&
                   !strstr(words, " was stopped in ")
               ? words
               : NULL;
}

static const char *match_any_words(const char *line) {
    return line[strspn(line, "-=? \t")] && !strstr(line, "select") && !own_words(line) ? line
                                                                                       : NULL;
}

const char *launch_complaint(const char *errors, int exit_status) {
    if (exit_status == PROCESS_TIMED_OUT)
        return "the launch did not end in time";
    const char *text = file_text(errors), *own = find_in_lines(text, match_own_message, true),
               *other = find_in_lines(text, match_any_words, false);
    const char *transport_cure = "Add one to its btl setting (OMPI_MCA_btl), such as sm, vader or "
                                 "tcp; smcuda serves only programs that use a GPU";
    if (strstr(text, "BTLs attempted: self\n"))
        return text_keep("Open MPI has no transport between the ranks. %s", transport_cure);
    if (own)
        return own;
    // Open MPI 4.1 often garbles a dying rank's help text on the way to the launcher.
    if (strstr(text, "orte/util/show_help.c"))
        return text_keep(
            "Open MPI stopped and lost its explanation, which another launch may show. "
            "It may have no transport between the ranks. %s",
            transport_cure);
    return text_keep("the launcher ended with status %d%s%s", exit_status, other ? ": " : "",
                     other ? other : "");
}
