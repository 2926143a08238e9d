/* Kernels over the columns of the block engine. Sums run in fixed lanes, as in summaries.h. */
#ifndef QSIM_COLUMNS_H
#define QSIM_COLUMNS_H

#include "summaries.h"

/* The sum of later[i] - earlier[i]. */
QSIM_KERNEL double qsim_sum_gaps(const double *later, const double *earlier, int64_t count) {
    double lane[2 * QSIM_LANES] = {0}, rest = 0;
    int64_t whole = count - count % (2 * QSIM_LANES);
    for (int64_t i = 0; i < whole; i += 2 * QSIM_LANES)
#pragma GCC unroll 2
        for (int k = 0; k < 2 * QSIM_LANES; k++) lane[k] += later[i + k] - earlier[i + k];
    for (int64_t i = whole; i < count; i++) rest += later[i] - earlier[i];
    return (qsim_sum_lanes(lane) + qsim_sum_lanes(lane + QSIM_LANES)) + rest;
}

QSIM_KERNEL void qsim_gaps(const double *later, const double *earlier, double *out, int64_t count) {
    for (int64_t i = 0; i < count; i++) out[i] = later[i] - earlier[i];
}

/* How often one[i] > other[i]. */
QSIM_KERNEL int64_t qsim_count_later(const double *one, const double *other, int64_t count) {
    int64_t found = 0;
    for (int64_t i = 0; i < count; i++) found += one[i] > other[i];
    return found;
}

/* How many spans are not above a bound. That includes nan. */
QSIM_KERNEL int64_t qsim_count_tiny(const double *spans, double bound, int64_t count) {
    int64_t found = 0;
    for (int64_t i = 0; i < count; i++) found += spans[i] > bound;
    return count - found;
}

/* The rest of the visits to one unit, from their arrivals, their ends and when the unit is free. */
QSIM_KERNEL void qsim_visits(const double *arrivals, const double *frees, const double *ends,
                             double *__restrict starts, double *__restrict waits,
                             double *__restrict responses, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        double arrival = arrivals[i], start = arrival > frees[i] ? arrival : frees[i];
        starts[i] = start;
        waits[i] = start - arrival;
        responses[i] = ends[i] - arrival;
    }
}

#endif
