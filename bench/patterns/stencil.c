// A five-point Jacobi step on a periodic grid that the ring cuts into slabs, and its exchange.
// A field's old values are its send buffer, whose ghost layers the exchange fills; the new values
// are its receive buffer.
#include "bench/patterns/faces.h"

typedef enum { PHASE_COMPUTE, PHASE_EXCHANGE, PHASE_SERIAL, PHASE_OVERLAPPED, PHASES } phase_t;

static const char *const phase_names[] = {"compute", "exchange", "serial", "overlapped"};

enum { MIN_DEPTH = 4 };

static slab_t slab_of(const trial_t *trial) {
    return (slab_t){.depth = trial->settings->subdomain / trial->bytes,
                    .face = trial->bytes / sizeof(double),
                    .layers_are_columns = trial->settings->layout != LAYOUT_CONTIGUOUS};
}

static size_t face_stride(slab_t slab) {
    return slab.layers_are_columns ? slab.depth + 2 : 1;
}

static sweep_range_t range(const settings_t *settings) {
    size_t max = LESSER(16 * MIB, settings->subdomain / MIN_DEPTH);
    return (sweep_range_t){.unit = sizeof(double), .min = 64 * KIB, .max = max};
}

static status_t check(const settings_t *settings) {
    size_t largest = settings->sizes.items[settings->sizes.count - 1];
    if (largest * MIN_DEPTH <= settings->subdomain)
        return STATUS_OK;
    return FAIL(STATUS_USAGE, "a face of %s needs a subdomain of at least %s; raise --subdomain",
                size_format(largest).text, size_format(largest * MIN_DEPTH).text);
}

static void shape(trial_t *trial) {
    faces_shape(trial);
    trial->shape.lanes = trial->settings->fields;
    trial->shape.extent = (slab_of(trial).depth + 2) * trial->bytes;
    if (trial->variant != PHASE_EXCHANGE)
        trial->shape.bytes_counted = 0;
}

static void open_stencil(trial_t *trial) {
    faces_open(trial, face_stride(slab_of(trial)));
}

static payload_t grid(const trial_t *trial, size_t slot, content_t content, bool has_ghosts) {
    payload_t payload = trial_noise(trial, 0, slot); // one seed, since all ranks hold one grid
    payload.content = content;
    payload.rank = (uint32_t)trial->team->rank;
    payload.ranks = (uint32_t)trial->team->size;
    payload.slab = slab_of(trial);
    payload.has_ghosts = has_ghosts;
    return payload;
}

static payload_t sent(const trial_t *trial, size_t slot) {
    return grid(trial, slot, CONTENT_GRID, trial->variant == PHASE_COMPUTE);
}

static payload_t sent_after(const trial_t *trial, size_t slot) {
    return grid(trial, slot, CONTENT_GRID, true);
}

static payload_t received(const trial_t *trial, size_t slot) {
    payload_t payload = grid(trial, slot, CONTENT_STEPPED, false);
    if (trial->variant == PHASE_EXCHANGE)
        payload.bytes = 0;
    return payload;
}

static char *locate(const trial_t *trial, size_t slot, size_t message, side_t side) {
    slab_t slab = slab_of(trial);
    size_t to_right = side == SIDE_SEND ? slab.depth : 0,
           to_left = side == SIDE_SEND ? 1 : slab.depth + 1;
    size_t layer = message % 2 ? to_left : to_right;
    return trial_data(trial, SIDE_SEND, slot + message / 2) +
           layer * (slab.layers_are_columns ? sizeof(double) : trial->bytes);
}

static void step(const trial_t *trial, size_t slot, gpu_stream_t *stream, size_t first,
                 size_t layers, size_t layer_step) {
    slab_t slab = slab_of(trial);
    for (size_t field = slot; field < slot + trial->shape.lanes; field++)
        kernel_start(trial->memory, stream,
                     &(kernel_t){.kind = KERNEL_JACOBI,
                                 .count = layers * slab.face,
                                 .from = trial_data(trial, SIDE_SEND, field),
                                 .to = trial_data(trial, SIDE_RECEIVE, field),
                                 .payload.slab = slab,
                                 .first_layer = first,
                                 .layers = layers,
                                 .layer_step = layer_step});
}

// The interior needs no ghosts. A GPU is given it first, since a route may keep the CPU busy;
// a CPU has to start the exchange before it is busy itself.
static void step_overlapped(trial_t *trial, const faces_t *faces) {
    const device_t *device = trial->device;
    size_t depth = slab_of(trial).depth;
    bool on_gpu = memory_is_on_gpu(trial->memory);
    if (!on_gpu)
        faces_start(trial, faces);
    step(trial, faces->slot, device->compute, 2, depth - 2, 1);
    if (on_gpu)
        faces_start(trial, faces);
    faces_finish(trial, faces);
    step(trial, faces->slot, device->side, 1, 2, depth - 1);
    kernel_wait(trial->memory, device->side);
    kernel_wait(trial->memory, device->compute);
}

static void step_in_turn(trial_t *trial, const faces_t *faces) {
    if (trial->variant != PHASE_COMPUTE) {
        faces_start(trial, faces);
        faces_finish(trial, faces);
    }
    if (trial->variant != PHASE_EXCHANGE) {
        step(trial, faces->slot, trial->device->compute, 1, slab_of(trial).depth, 1);
        kernel_wait(trial->memory, trial->device->compute);
    }
}

static void run(trial_t *trial, size_t steps) {
    for (; steps; steps--) {
        faces_t faces = {
            .locate = locate, .slot = trial_take_set(trial), .stride = face_stride(slab_of(trial))};
        (trial->variant == PHASE_OVERLAPPED ? step_overlapped : step_in_turn)(trial, &faces);
    }
}

static bool is_erratic(const trial_t *trial) {
    return trial->variant != PHASE_COMPUTE && faces_are_erratic(trial);
}

static void describe(const trial_t *trial, row_t *row) {
    faces_describe(trial, row);
    row->phase = phase_names[trial->variant];
    row->subdomain = trial->settings->subdomain;
    if (trial->variant == PHASE_COMPUTE)
        row->tuning = NULL;
}

static void relate(row_t *const *phases) {
    if (!phases[PHASE_EXCHANGE] || !phases[PHASE_COMPUTE] || !phases[PHASE_OVERLAPPED])
        return;
    double exchange = phases[PHASE_EXCHANGE]->median_us;
    phases[PHASE_OVERLAPPED]->hidden_percent =
        100 * overlap_saving(phases[PHASE_COMPUTE]->median_us, exchange,
                             phases[PHASE_OVERLAPPED]->median_us, exchange);
}

const pattern_t stencil_pattern = {
    .benchmark = BENCHMARK_HALO,
    .team = TEAM_OF_ALL,
    .collective = true,
    .variants = PHASES,
    .check = check,
    .range = range,
    .routes = faces_routes,
    .peers = ring_peers,
    .shape = shape,
    .open = open_stencil,
    .received = received,
    .sent = sent,
    .sent_after = sent_after,
    .run = run,
    .is_erratic = is_erratic,
    .describe = describe,
    .relate = relate,
};
