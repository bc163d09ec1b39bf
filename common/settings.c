#include "common/settings.h"

#include <stdlib.h>

#include "common/device.h"

const char *const pairs_names[] = {"all", "concurrent", NULL};
const char *const layout_names[] = {"contiguous", "packed", "datatype", NULL};
const char *const element_names[] = {"float", "double", "int32", NULL};
const char *const op_names[] = {"sum", "min", "max", NULL};
const char *const schedule_names[] = {"doubling", "ring", NULL};
static const char *const test_names[] = {"pingpong", "bandwidth", "bibandwidth", NULL};
static const char *const host_memory_names[] = {"pageable", "pinned", NULL};

// clang-format off
#define FIELD(field, type) .kind = OPTION_##type, .offset = offsetof(settings_t, field)
static const option_t options[] = {
    {"message-size", 'm', FIELD(range, SIZE_RANGE), "MIN:MAX",
     .help = "sweep these sizes, doubling; bytes as 4096, 4K, 1MiB or 8e8"},
    {"sizes", 0, FIELD(sizes, SIZE_LIST), "A,B,...", .help = "measure just these sizes"},
    {"route", 0, FIELD(routes, CHOICES), "A,B", .choices = route_names,
     .help = "default: all of this program's that can run here"},
    {"memory", 0, FIELD(memory, CHOICE), "KIND", .choices = memory_names,
     .help = "where the data lives; default pageable for the host route, else device"},
    {"host-memory", 0, FIELD(host_memory, CHOICE), "KIND", .choices = host_memory_names,
     .help = "what it is staged through; default pinned"},

    {"test", 0, FIELD(test, CHOICE), "NAME", .choices = test_names, .scopes = SCOPE_PAIR,
     .help = "default pingpong"},
    {"window", 'W', FIELD(window, COUNT), "N", .min = 1, .max = 4096, .scopes = SCOPE_PAIR,
     .help = "messages in flight in the bandwidth tests; default 64"},
    {"add-one", 0, FIELD(add_one, FLAG), .scopes = SCOPE_PAIR,
     .help = "the second rank adds 1.0 to each double inside the round trip"},
    {"pairs", 0, FIELD(pairs, CHOICE), "HOW", .choices = pairs_names, .scopes = SCOPE_PAIR,
     .help = "with more than two ranks: every pair in turn, or rank r with rank r + ranks/2, "
             "all at once"},

    {"fields", 0, FIELD(fields, COUNT), "N", .min = 1, .max = 256, .scopes = SCOPE_HALO,
     .help = "fields exchanged in each step; default 1"},
    {"layout", 0, FIELD(layout, CHOICE), "KIND", .choices = layout_names, .scopes = SCOPE_HALO,
     .help = "a contiguous face (default), or a strided one, packed by kernels or described to MPI"},
    {"stencil", 0, FIELD(stencil, FLAG), .scopes = SCOPE_HALO,
     .help = "add a Jacobi step, and measure how much of the exchange it hides"},
    {"subdomain", 0, FIELD(subdomain, SIZE), "SIZE", .min = 32, .max = 16. * GIB,
     .scopes = SCOPE_HALO, .help = "bytes of one field on one rank, for --stencil; default 64MiB"},

    {"algorithm", 0, FIELD(algorithms, CHOICES), "A,B", .choices = algorithm_names,
     .scopes = SCOPE_ALLREDUCE, .help = "MPI_Allreduce, or ours that reduces in a kernel; default both"},
    {"datatype", 0, FIELD(element, CHOICE), "TYPE", .choices = element_names,
     .scopes = SCOPE_ALLREDUCE, .help = "default float"},
    {"op", 0, FIELD(op, CHOICE), "OP", .choices = op_names, .scopes = SCOPE_ALLREDUCE,
     .help = "default sum"},
    {"in-place", 0, FIELD(in_place, FLAG), .scopes = SCOPE_ALLREDUCE,
     .help = "the result replaces the input"},
    {"schedule", 0, FIELD(schedule, CHOICE), "NAME", .choices = schedule_names,
     .scopes = SCOPE_ALLREDUCE, .help = "of the gpu algorithm; default: the faster at each size"},

    {"iterations", 'i', FIELD(iterations, COUNT), "N", .min = 1, .max = 1e7,
     .help = "time exactly N operations at each point, instead of sampling adaptively"},
    {"warmup", 'x', FIELD(warm_up, COUNT), "N", .min = 0, .max = 1e7,
     .help = "warm up with exactly N operations"},
    {"time", 0, FIELD(time, NUMBER), "SECONDS", .min = 1e-3, .max = 1e5,
     .help = "time allowed for a point; by default it is sampled for up to 0.1 s or 30 operations, "
             "whichever is longer, and allowed 5 s"},
    {"precision", 0, FIELD(precision, NUMBER), "PERCENT", .min = 0.01, .max = 100,
     .help = "sample until the median's 95% interval is this close to it; default 2"},
    {"buffers", 0, FIELD(buffers, COUNT), "N", .min = 1, .max = 4096,
     .help = "rotate through N pairs of buffers, to defeat caches; default 1"},
    {"chunk", 0, FIELD(chunk, SIZE), "SIZE", .min = 256, .max = 4. * MIB,
     .scopes = SCOPE_PAIR | SCOPE_HALO | SCOPE_ALLREDUCE,
     .help = "for pipelined and shared; default: the fastest at each size"},
    {"trace", 0, FIELD(trace, FLAG), .help = "add the copies that CUPTI sees, from an untimed pass"},
    {"timeout", 0, FIELD(timeout, NUMBER), "SECONDS", .min = 0.1, .max = 1e6,
     .help = "give up on an operation that takes this long; default 60"},
    SELECT_GPU_OPTION(settings_t, select_gpu),
    {"label", 0, FIELD(label, TEXT), "TEXT", .help = "name these results"},
    {"csv", 0, FIELD(csv, FLAG), .help = "print CSV in place of the table"},
    {"output", 'o', FIELD(folder, TEXT), "DIR",
     .help = "also keep results.csv and system.csv in this folder"},
    {"then", 0, OPTION_BREAK,
     .help = "begin another sweep in this launch, with options of its own. It keeps the label; "
             "--csv, -o, --timeout and --select-gpu hold for all"},
};
// clang-format on

static status_t check_combination(const settings_t *settings) {
    if (settings->sizes.count && (settings->range.min || settings->range.max))
        return FAIL(STATUS_USAGE, "-m and --sizes both choose the sizes; give one of them");
    if (settings->add_one && settings->test != BENCHMARK_PINGPONG)
        return FAIL(STATUS_USAGE, "--add-one needs a round trip; use it with --test pingpong");
    if (settings->window && settings->test == BENCHMARK_PINGPONG)
        return FAIL(STATUS_USAGE,
                    "a pingpong has no window; use -W with --test bandwidth or bibandwidth");
    if (settings->subdomain && !settings->stencil)
        return FAIL(STATUS_USAGE, "--subdomain sizes the Jacobi step; add --stencil");
    return STATUS_OK;
}

// Of the options before it, a sweep keeps its label and those that concern the whole launch.
static settings_t defaults_after(const settings_t *before) {
    return (settings_t){.iterations = ADAPTIVE,
                        .warm_up = ADAPTIVE,
                        .precision = 2,
                        .memory = MEMORY_BY_ROUTE,
                        .host_memory = MEMORY_PINNED,
                        .buffers = 1,
                        .pairs = PAIRS_ONE,
                        .fields = 1,
                        .algorithms = BIT(ALGORITHM_MPI) | BIT(ALGORITHM_GPU),
                        .schedule = SCHEDULE_TUNED,
                        .label = before->label,
                        .timeout = before->timeout,
                        .select_gpu = before->select_gpu,
                        .folder = before->folder,
                        .csv = before->csv};
}

status_t settings_parse(settings_list_t *sweeps, command_t *command, int argc, char **argv,
                        request_t *request) {
    command->options = options;
    command->option_count = COUNT_OF(options);
    settings_t before = {.timeout = 60};
    invocation_t invocation = {0};
    do {
        argc -= invocation.break_at;
        argv += invocation.break_at;
        LIST_ADD(sweeps, defaults_after(&before));
        settings_t *settings = &sweeps->items[sweeps->count - 1];
        TRY(options_parse(command, argc, argv, settings, &invocation));
        *request = invocation.request;
        TRY(check_combination(settings));
        settings->window = settings->window ? settings->window : 64;
        settings->subdomain = settings->subdomain ? settings->subdomain : 64 * MIB;
        before = *settings;
    } while (invocation.break_at);
    return STATUS_OK;
}

void settings_release(settings_list_t *sweeps) {
    for (size_t i = 0; i < sweeps->count; i++)
        free(sweeps->items[i].sizes.items);
    free(sweeps->items);
}

status_t settings_choose_sizes(settings_t *settings, sweep_range_t defaults) {
    sizes_t *sizes = &settings->sizes;
    if (!sizes->count) {
        size_range_t range = settings->range;
        if (settings->memory == MEMORY_MANAGED)
            defaults.max = LESSER(defaults.max, 16 * MIB);
        range.max = range.max ? range.max : GREATER(defaults.max, range.min);
        range.min = range.min                   ? range.min
                    : defaults.min <= range.max ? defaults.min
                                                : defaults.unit;
        for (size_t bytes = range.min; bytes <= range.max; bytes *= 2)
            if (bytes >= defaults.unit)
                LIST_ADD(sizes, bytes);
    }
    if (!sizes->count)
        return FAIL(STATUS_USAGE, "-m leaves no size; the smallest here is %zu bytes",
                    defaults.unit);
    for (size_t i = 0; i < sizes->count; i++) {
        if (sizes->items[i] > MESSAGE_LIMIT)
            return FAIL(
                STATUS_USAGE,
                "%s is too large; a message must be under 2 GiB, the most that an MPI count holds",
                size_format(sizes->items[i]).text);
        if (sizes->items[i] % defaults.unit)
            return FAIL(
                STATUS_USAGE,
                "%zu bytes are not a whole number of %zu-byte elements; give multiples of %zu",
                sizes->items[i], defaults.unit, defaults.unit);
    }
    return STATUS_OK;
}

memory_kind_t settings_memory(const settings_t *settings, route_id_t route) {
    if (settings->memory != MEMORY_BY_ROUTE)
        return (memory_kind_t)settings->memory;
    return route == ROUTE_HOST ? MEMORY_PAGEABLE : MEMORY_DEVICE;
}
