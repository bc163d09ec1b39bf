// `stagemark import`: completes OSU's rows with what the user knows, and saves them as results.
#include <stdlib.h>

#include "cli/analysis/keys.h"
#include "cli/commands.h"
#include "cli/document/words.h"
#include "cli/import/osu.h"
#include "cli/input/text_file.h"
#include "common/base/files.h"
#include "common/base/options.h"

enum { UNSET = -1, TABLE_LIMIT = 10000, LINES_TOLD = 20 };

typedef struct {
    const char *output, *label;
    int route, memory, link;
    size_t ranks, nodes, table;
    bool repeats;
} settings_t;

static const char *const osu_routes[] = {"host", "aware", NULL};

// Fills in what the table does not say.
static status_t complete_row(row_t *row, const osu_table_t *table, const settings_t *settings,
                             const char *path) {
    bool is_allreduce = row_is(row, BENCHMARK_ALLREDUCE);
    if (!row->route && settings->route == UNSET)
        return FAIL(STATUS_USAGE,
                    "%s, line %zu: '%s' does not say where the buffers were; give --route host "
                    "for host memory, or --route aware for device memory",
                    path, table->line, table->title);
    if (is_allreduce && !settings->ranks)
        return FAIL(STATUS_USAGE,
                    "%s, line %zu: '%s' does not say how many ranks ran; give --ranks", path,
                    table->line, table->title);
    if (!row->route) {
        row->route = osu_routes[settings->route];
        int usual = row_takes(row, ROUTE_HOST) ? MEMORY_PAGEABLE : MEMORY_DEVICE;
        row->memory = memory_names[settings->memory == UNSET ? usual : settings->memory];
        if (row_takes(row, ROUTE_HOST) != (choice_find(memory_names, row->memory) < MEMORY_DEVICE))
            return FAIL(STATUS_USAGE, "--route %s cannot have --memory %s", row->route,
                        row->memory);
    }
    row->label = settings->label;
    row->link = link_names[settings->link];
    row->ranks = is_allreduce ? settings->ranks : 2;
    row->nodes = LESSER(settings->nodes, row->ranks);
    if (!row->nodes && settings->link != LINK_NONE &&
        (settings->link != LINK_NETWORK || row->ranks == 2))
        row->nodes = settings->link == LINK_NETWORK ? 2 : 1;
    if (row_is(row, BENCHMARK_PINGPONG))
        row->add_one = "no";
    if (is_allreduce) {
        row->algorithm = "mpi";
        row->op = "sum";
        row->in_place = "no";
        row->bus_gb_per_s = row_bus_gb_per_s(row);
    }
    return STATUS_OK;
}

// Tables of one test may come from different settings that the text does not show, so they are
// launches of one point only where the user says so.
static void number_tables(osu_log_t *log, const settings_t *settings) {
    SCOPED size_t *launches = allocate(log->tables.count, sizeof *launches);
    SCOPED bool *has_twin = allocate(log->tables.count, sizeof *has_twin);
    const osu_table_t *tables = log->tables.items;
    for (size_t t = 0; t < log->tables.count; t++)
        for (size_t twin = t; twin-- > 0 && !has_twin[t];)
            if (!keys_compare(&log->rows.items[tables[t].first],
                              &log->rows.items[tables[twin].first], KEY_BYTES)) {
                launches[t] = launches[twin] + 1;
                has_twin[t] = has_twin[twin] = true;
            }
    bool told = settings->repeats;
    for (size_t t = 0; t < log->tables.count; t++) {
        bool apart = has_twin[t] && !settings->repeats;
        if (apart && !told)
            say("a test occurs more than once, so each of its tables has a label of its own; "
                "--repeats makes them launches of one, and --table picks one");
        told |= apart;
        for (size_t i = 0; i < tables[t].count; i++) {
            row_t *row = &log->rows.items[tables[t].first + i];
            row->launch = apart ? 1 : launches[t] + 1;
            if (apart)
                row->label =
                    text_keep("%s%sline %zu", row->label, *row->label ? " " : "", tables[t].line);
        }
    }
}

static status_t choose_tables(osu_log_t *log, const settings_t *settings, const char *path) {
    for (size_t i = 0; i < LESSER(log->omissions.count, LINES_TOLD); i++)
        say("%s, line %zu: left out %s", path, log->omissions.items[i].line,
            log->omissions.items[i].reason);
    if (log->omissions.count > LINES_TOLD)
        say("%s: left out %zu more", path, log->omissions.count - LINES_TOLD);
    if (!log->tables.count)
        return FAIL(STATUS_USAGE,
                    "%s holds no table of osu_latency, osu_bw, osu_bibw or osu_allreduce; it needs "
                    "the '# OSU MPI ... Test' and '# Size' lines and the rows as OSU printed them",
                    path);
    if (settings->table > log->tables.count)
        return FAIL(STATUS_USAGE, "--table: %s holds only %zu", path, log->tables.count);
    if (settings->table) {
        log->tables.items[0] = log->tables.items[settings->table - 1];
        log->tables.count = 1;
    }
    if (log->tables.count > TABLE_LIMIT)
        return FAIL(STATUS_USAGE, "%s exceeds the limit of %d tables; split it", path, TABLE_LIMIT);
    return STATUS_OK;
}

static status_t complete_tables(osu_log_t *log, const settings_t *settings, const char *path) {
    bool route_fits = settings->route == UNSET;
    for (size_t t = 0; t < log->tables.count; t++) {
        const osu_table_t *table = &log->tables.items[t];
        for (size_t i = 0; i < table->count; i++)
            TRY(complete_row(&log->rows.items[table->first + i], table, settings, path));
        route_fits = route_fits ||
                     text_equal(log->rows.items[table->first].route, osu_routes[settings->route]);
    }
    if (!route_fits)
        return FAIL(STATUS_USAGE,
                    "%s, line %zu: this table is of route %s, not %s; leave --route out", path,
                    log->tables.items[0].line, log->rows.items[log->tables.items[0].first].route,
                    osu_routes[settings->route]);
    number_tables(log, settings);
    return STATUS_OK;
}

static status_t save_tables(const osu_log_t *log, const char *folder, facts_t *facts) {
    TRY(folder_claim(folder, RESULTS_FILE));
    rows_t rows = {0};
    for (size_t t = 0; t < log->tables.count; t++) {
        const osu_table_t *table = &log->tables.items[t];
        const row_t *first = &log->rows.items[table->first];
        for (size_t i = 0; i < table->count; i++)
            LIST_ADD(&rows, first[i]);
        facts_add(facts, "imported", "%s", table->title);
        printf("Table %zu, line %zu: %s over %s, %zu size%s\n", t + 1, table->line,
               first->benchmark, first->route, table->count, plural(table->count));
    }
    facts_set(facts, "state", "complete");
    status_t status = results_save(folder, &rows, facts);
    free(rows.items);
    return status;
}

static status_t import_file(const char *path, const settings_t *settings, facts_t *facts) {
    SCOPED char *text = NULL;
    TRY(text_file_read(path, &text));
    osu_log_t log = osu_parse(text);
    status_t status = choose_tables(&log, settings, path);
    if (status == STATUS_OK)
        status = complete_tables(&log, settings, path);
    if (status == STATUS_OK)
        status = save_tables(&log, settings->output, facts);
    osu_free(&log);
    return status;
}

#define AT(field) offsetof(settings_t, field)

static const option_t options[] = {
    {.name = "output",
     .letter = 'o',
     .kind = OPTION_TEXT,
     .offset = AT(output),
     .value = "DIR",
     .help = "the new results folder; required"},
    {.name = "route",
     .kind = OPTION_CHOICE,
     .offset = AT(route),
     .value = "ROUTE",
     .choices = osu_routes,
     .help = "where the file does not say: host for host buffers, aware for device buffers"},
    {.name = "memory",
     .kind = OPTION_CHOICE,
     .offset = AT(memory),
     .value = "KIND",
     .choices = memory_names,
     .help = "with --route (default pageable or device)"},
    {.name = "ranks",
     .kind = OPTION_COUNT,
     .offset = AT(ranks),
     .value = "N",
     .min = 2,
     .max = 1e9,
     .help = "how many ran osu_allreduce; required for it"},
    {.name = "nodes",
     .kind = OPTION_COUNT,
     .offset = AT(nodes),
     .value = "N",
     .min = 1,
     .max = 1e9,
     .help = "how many nodes took part"},
    {.name = "link",
     .kind = OPTION_CHOICE,
     .offset = AT(link),
     .value = "LINK",
     .choices = link_names,
     .help = "what lay between the ranks"},
    {.name = "label",
     .kind = OPTION_TEXT,
     .offset = AT(label),
     .value = "TEXT",
     .help = "a name for these results"},
    {.name = "table",
     .kind = OPTION_COUNT,
     .offset = AT(table),
     .value = "N",
     .min = 1,
     .max = 1e9,
     .help = "take only the file's Nth table"},
    {.name = "repeats",
     .kind = OPTION_FLAG,
     .offset = AT(repeats),
     .help = "tables of the same test are launches with the same settings"},
};

status_t command_import(int argc, char **argv) {
    static const command_t command = {
        .name = "stagemark import",
        .operands = "FILE",
        .summary = "Reads the output of the OSU Micro-Benchmarks into a results folder.",
        .details = "FILE holds what osu_latency, osu_bw, osu_bibw or osu_allreduce of versions 5 "
                   "to 7 printed, and may be a job's log with other lines. OSU prints means, so "
                   "the rows have no median and no interval.",
        .options = options,
        .option_count = COUNT_OF(options)};
    settings_t settings = {.label = "", .route = UNSET, .memory = UNSET};
    invocation_t invocation;
    TRY(options_parse(&command, argc, argv, &settings, &invocation));
    if (options_answer(&command, invocation.request))
        return STATUS_OK;
    if (invocation.operand_count != 1 || !settings.output)
        return FAIL(STATUS_USAGE, "give one file and -o DIR; see 'stagemark import --help'");
    if (!text_is_utf8(settings.label))
        return FAIL(STATUS_USAGE, "--label must be UTF-8 text");
    facts_t facts = facts_begin(argc, argv);
    facts_set(&facts, "command", text_keep("stagemark %s", facts_find(&facts, "command")));
    status_t status = import_file(invocation.operands[0], &settings, &facts);
    free(facts.items);
    return status;
}
