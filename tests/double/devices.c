// The double's devices, and its table.
#include <stdlib.h>
#include <unistd.h>

#include "common/base/files.h"
#include "tests/double/double.h"

static gpu_info_t selected;
static copy_tally_t tally;

long double_setting(const char *name, long otherwise) {
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : otherwise;
}

const char *double_selected_uuid(void) {
    return selected.uuid;
}

static gpu_error_t count(int *devices) {
    *devices = (int)double_setting("GPU_DOUBLE_COUNT", 2);
    return *devices ? NULL : "no CUDA-capable device is detected";
}

static gpu_error_t describe(int index, gpu_info_t *info) {
    char host[24] = "";
    if (gethostname(host, sizeof host - 1) != 0)
        host[0] = '\0';
    const char *pipes = getenv("CUDA_MPS_PIPE_DIRECTORY");
    *info = (gpu_info_t){.name = "test double",
                         .driver = "none",
                         .runtime = "none",
                         .mode = double_setting("GPU_DOUBLE_MODE", 0),
                         .mps = pipes && file_exists(pipes, "control")};
    index += (int)double_setting("GPU_DOUBLE_FIRST", 0);
    snprintf(info->uuid, sizeof info->uuid, "GPU-double-%s-%d", host, index);
    snprintf(info->pci, sizeof info->pci, "0000:%02x:00.0", 0xe0 + index);
    return NULL;
}

static gpu_error_t select_device(int index) {
    describe(index, &selected);
    return selected.mode == GPU_MODE_PROHIBITED
               ? "CUDA-capable device(s) is/are busy or unavailable"
               : NULL;
}

static gpu_error_t reaches_peer(const gpu_info_t *peer, bool *reaches) {
    gpu_info_t visible;
    for (int i = 0; i < double_setting("GPU_DOUBLE_COUNT", 2); i++)
        if (!describe(i, &visible) && text_equal(visible.uuid, peer->uuid)) {
            *reaches = true;
            return NULL;
        }
    return "invalid device ordinal";
}

static bool joined_by_nvlink(const gpu_info_t *a, const gpu_info_t *b) {
    (void)a, (void)b;
    return double_setting("GPU_DOUBLE_NVLINK", 0);
}

void gpu_double_count_copy(copy_kind_t kind, size_t bytes) {
    copy_tally_add(&tally, kind, bytes);
}

static gpu_error_t trace_start(void) {
    tally = (copy_tally_t){0};
    return double_setting("GPU_DOUBLE_NO_CUPTI", 0) ? "CUPTI is missing" : NULL;
}

static gpu_error_t trace_stop(copy_tally_t *copies) {
    *copies = tally;
    return NULL;
}

static void range_push(const char *name) {
    const char *path = getenv("GPU_DOUBLE_RANGES");
    FILE *file = path ? fopen(path, "a") : NULL;
    if (file && (fprintf(file, "%s\n", name) < 0 || fclose(file) != 0))
        die("cannot write %s", path);
}

static void range_pop(void) {}

// Pending work stays pending, so that this cannot stand in for a missing wait.
static gpu_error_t settle(void) {
    return NULL;
}

const gpu_api_t gpu = {
    .count = count,
    .describe = describe,
    .select = select_device,
    .free_memory = double_free_memory,
    .reaches_peer = reaches_peer,
    .joined_by_nvlink = joined_by_nvlink,
    .allocate = double_allocate,
    .release = double_release,
    .pin = double_pin,
    .unpin = double_unpin,
    .map = double_map,
    .ipc_export = double_ipc_export,
    .ipc_open = double_ipc_open,
    .ipc_close = double_ipc_close,
    .stream_open = double_stream_open,
    .stream_close = double_stream_close,
    .stream_wait = double_stream_wait,
    .stream_poll = double_stream_poll,
    .stream_query = double_stream_query,
    .settle = settle,
    .copy = double_copy,
    .launch = double_launch,
    .signal = double_signal,
    .event_open = double_event_open,
    .event_close = double_event_close,
    .event_record = double_event_record,
    .event_query = double_event_query,
    .trace_start = trace_start,
    .trace_stop = trace_stop,
    .range_push = range_push,
    .range_pop = range_pop,
};
