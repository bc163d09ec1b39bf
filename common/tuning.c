#include "common/tuning.h"

#include <math.h>
#include <stdlib.h>

#include "common/trial.h"

// A level is the logarithm of the chunk size. A whole message has two: with the GPU's signal, then
// with the CPU's. A GPU's signal would stand between the chunks of a longer one.
static int whole_level(const trial_t *trial) {
    return GREATER((int)ceil(log2((double)trial->bytes)), 8);
}

knob_t tuning_chunk_knob(const trial_t *trial) {
    int whole = whole_level(trial), largest = __builtin_ctzll(STAGING_LIMIT / 4);
    // Each chunk has a fixed cost and the last is not overlapped, so the best size grows as the
    // square root of the message's. The constant only decides where the search begins.
    int guess = LESSER((whole + 18) / 2, LESSER(whole, largest));
    if (trial->settings->chunk || !tuning_chunk(trial, (knob_t){0}).bytes)
        return (knob_t){0};
    return (knob_t){.level = guess, .low = LESSER(14, whole), .high = LESSER(whole + 1, largest)};
}

chunking_t tuning_chunk(const trial_t *trial, knob_t chunk) {
    if (!trial->route->ops || !trial->route->ops->set_chunk)
        return (chunking_t){0};
    if (trial->settings->chunk)
        return (chunking_t){trial->settings->chunk, trial->settings->chunk < trial->bytes};
    int whole = whole_level(trial);
    return (chunking_t){(size_t)1 << LESSER(chunk.level, whole), chunk.level != whole};
}

void tuning_apply(trial_t *trial, knob_t chunk) {
    chunking_t chunking = tuning_chunk(trial, chunk);
    if (chunking.bytes)
        trial->route->ops->set_chunk(trial->route, chunking);
}

static double time_setting(trial_t *trial, knob_t chunk, double seconds) {
    tuning_apply(trial, chunk);
    return trial_estimate(trial, seconds < 2e-4 ? 15 : seconds < 4e-3 ? 5 : 2, 1);
}

// Tries both neighbours before it walks on: with only one, noise would often choose the way.
static double climb(trial_t *trial, knob_t *knob, const knob_t *chunk, int stride, double best) {
    int start = knob->level, chosen = start;
    for (int distance = stride; abs(chosen - start) == distance - stride; distance += stride)
        for (int side = -1; side <= 1; side += 2) {
            knob->level = start + side * distance;
            if (knob->level < knob->low || knob->level > knob->high ||
                (distance > stride && (chosen > start) != (side > 0)))
                continue;
            double seconds = time_setting(trial, *chunk, best);
            if (seconds < 0.99 * best) {
                best = seconds;
                chosen = knob->level;
            }
        }
    knob->level = chosen;
    return best;
}

double tuning_calibrate(trial_t *trial, knob_t *chunk, double seconds) {
    if (chunk->low == chunk->high && trial->knob.low == trial->knob.high)
        return seconds;
    seconds = time_setting(trial, *chunk, seconds);
    seconds = climb(trial, &trial->knob, chunk, 1, seconds);
    // Leaps come first: chunks too large for the CPU's cache are all about equally slow.
    seconds = climb(trial, chunk, chunk, 3, seconds);
    seconds = climb(trial, chunk, chunk, 1, seconds);
    tuning_apply(trial, *chunk);
    return seconds;
}
