#include "cli/analysis/stencil.h"

#include <math.h>

static const point_t *find_phase(const families_t *families, const row_t *row, const char *phase) {
    row_t wanted = *row;
    wanted.phase = phase;
    keys_t ignored = row_takes(row, ROUTE_HOST) ? KEYS_IN_FAMILY : 0;
    return curve_at(family_curve_like(families_find(families, &wanted, ignored), row), row->bytes);
}

bool phases_find(phases_t *phases, const families_t *families, const point_t *overlapped) {
    *phases = (phases_t){find_phase(families, overlapped->row, "compute"),
                         find_phase(families, overlapped->row, "exchange"),
                         find_phase(families, overlapped->row, "serial"), overlapped};
    return point_is_timed(phases->compute) && point_is_timed(phases->exchange) &&
           point_is_timed(phases->serial) && point_is_timed(overlapped);
}

bool phases_are_trusted(const phases_t *phases) {
    return point_is_trusted(phases->compute) && point_is_trusted(phases->exchange) &&
           point_is_trusted(phases->serial) && point_is_trusted(phases->overlapped);
}

double phases_saving(const phases_t *phases, double time_us) {
    return overlap_saving(phases->compute->time_us, phases->exchange->time_us,
                          phases->overlapped->time_us, time_us);
}

// The standard error across launches, or else within the one launch; NAN where neither is known.
static double point_error_us(const point_t *point) {
    return isnan(point->variance) ? (point->row->ci_high_us - point->row->ci_low_us) / 4
                                  : sqrt(point->variance) * point->time_us;
}

bool phases_drown(const phases_t *phases, double time_us) {
    double error = hypot(point_error_us(phases->compute), point_error_us(phases->overlapped));
    return 2 * error > time_us / 4;
}
