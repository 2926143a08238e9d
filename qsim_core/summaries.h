/* Kernels that summarise a block of observations. Sums run in eight fixed lanes, so the order
   of additions, and with it every bit, is the same at any vector width. */
#ifndef QSIM_SUMMARIES_H
#define QSIM_SUMMARIES_H

#include "compiler.h"

#define QSIM_BLOCK 256
#define QSIM_SPARE_BINS 16
#define QSIM_LANES 8
#define QSIM_KEY_LANES 16

typedef struct {
    double total, mean, squares, least, most;
} qsim_moments;

static CYTHON_INLINE double qsim_sum_lanes(const double *lane) {
    return ((lane[0] + lane[4]) + (lane[2] + lane[6])) + ((lane[1] + lane[5]) + (lane[3] + lane[7]));
}

/* Two passes, the first about the first value so that equal values have no spread at all. */
QSIM_KERNEL void qsim_block_moments(const double *values, int count, qsim_moments *out) {
    double first = values[0], sum[QSIM_LANES], least[QSIM_LANES], most[QSIM_LANES];
    int whole = count - count % QSIM_LANES;
    for (int k = 0; k < QSIM_LANES; k++) sum[k] = 0, least[k] = most[k] = first;
    for (int i = 0; i < whole; i += QSIM_LANES)
#pragma GCC unroll 1
        for (int k = 0; k < QSIM_LANES; k++) {
            double x = values[i + k];
            sum[k] += x - first;
            least[k] = least[k] < x ? least[k] : x;
            most[k] = most[k] > x ? most[k] : x;
        }
    double offset = qsim_sum_lanes(sum), low = first, high = first;
    for (int k = 0; k < QSIM_LANES; k++) {
        low = low < least[k] ? low : least[k];
        high = high > most[k] ? high : most[k];
    }
    for (int i = whole; i < count; i++) {
        offset += values[i] - first;
        low = low < values[i] ? low : values[i];
        high = high > values[i] ? high : values[i];
    }
    double mean = first + offset / count, square[QSIM_LANES] = {0};
    for (int i = 0; i < whole; i += QSIM_LANES)
#pragma GCC unroll 1
        for (int k = 0; k < QSIM_LANES; k++)
            square[k] += (values[i + k] - mean) * (values[i + k] - mean);
    double squares = qsim_sum_lanes(square);
    for (int i = whole; i < count; i++) squares += (values[i] - mean) * (values[i] - mean);
    *out = (qsim_moments){first * count + offset, mean, squares, low, high};
}

QSIM_KERNEL int qsim_count_at_most(const double *values, int count, double bound) {
    int64_t found = 0;
    for (int i = 0; i < count; i++) found += values[i] <= bound;
    return (int)found;
}

/* A value's key is its sign, its exponent and the first seven bits of its mantissa. Also finds
   the lowest and highest key but 0; they are left crossed if there is none. */
QSIM_KERNEL void qsim_block_keys(const double *values, int count, double scale, int32_t *keys,
                                 int32_t *lowest, int32_t *highest) {
    int32_t low = INT32_MAX, high = INT32_MIN;
    for (int i = 0; i < count; i++) {
        int32_t word = (int32_t)(qsim_bits(values[i] * scale) >> 32), sign = word >> 31;
        int32_t key = (((word & INT32_MAX) >> 13) ^ sign) - sign, zero = -(key == 0);
        int32_t for_low = key | (zero & INT32_MAX), for_high = key | (zero & INT32_MIN);
        keys[i] = key;
        low = for_low < low ? for_low : low;
        high = for_high > high ? for_high : high;
    }
    *lowest = low;
    *highest = high;
}

/* Add `each` to the count of every key: key 0 at index 0, any other at key - base. Zeros are
   common and would queue up for their one count, so they are added up apart and take turns at
   spare places. That gains 3% on a call centre. */
QSIM_KERNEL void qsim_count_keys(int64_t *counts, const int32_t *keys, int count, int32_t base,
                                 int64_t each) {
    uint32_t places[QSIM_BLOCK];
    int32_t zeros = 0;
    for (int i = 0; i < count; i++) {
        zeros += keys[i] == 0;
        places[i] = keys[i] ? keys[i] - base : 1 + (i & (QSIM_SPARE_BINS - 1));
    }
    counts[0] += zeros * each;
#pragma GCC unroll 8
    for (int i = 0; i < count; i++) {
        int64_t *bin = counts + places[i];
        qsim_opaque(bin); /* adding through a plain address gains a sixth over an indexed one */
        *bin += each;
    }
}

/* How many keys are at most each of two bounds: the first count, plus the second times 2^16. */
static CYTHON_INLINE int32_t qsim_keys_at_most(const int32_t *keys, int padded, int32_t first,
                                               int32_t second) {
    int32_t found = 0;
    for (int i = 0; i < padded; i++) found += (keys[i] <= first) + (keys[i] <= second ? 65536 : 0);
    return found;
}

/* sorted(keys)[rank] for two ranks at once, by bisection on the key: counting vectorises and,
   unlike quickselect, has no branch to mispredict. `keys` has room up to the next multiple of
   QSIM_KEY_LANES, and all but the zeros among them lie from `low` to `high`. */
QSIM_KERNEL void qsim_select_wide(int32_t *keys, int count, int32_t low, int32_t high,
                                  const int64_t *ranks, int32_t *out) {
    int padded = (count + QSIM_KEY_LANES - 1) & -QSIM_KEY_LANES;
    for (int i = count; i < padded; i++) keys[i] = INT32_MAX;
    int32_t step = 1, first = low, second = low, around = qsim_keys_at_most(keys, padded, -1, 0);
    while (low < high && step <= (high - low) / 2) step *= 2;
    for (; step && low < high; step /= 2) {
        int32_t found = qsim_keys_at_most(keys, padded, first + step - 1, second + step - 1);
        first += step & -((found & 65535) <= ranks[0]);
        second += step & -((found >> 16) <= ranks[1]);
    }
    out[0] = (around & 65535) <= ranks[0] && ranks[0] < around >> 16 ? 0 : first;
    out[1] = (around & 65535) <= ranks[1] && ranks[1] < around >> 16 ? 0 : second;
}

#ifdef QSIM_HAS_CLONES
#include <immintrin.h>

/* The same for positive keys that span under 2^15, as 16-bit offsets with 0 for zero. Counting
   the bits of a mask spares the sum across lanes, which is most of the cost. */
__attribute__((target("avx512f,avx512bw,popcnt"), unused)) static void qsim_select_narrow(
    int32_t *keys, int count, int32_t low, int32_t high, const int64_t *ranks, int32_t *out) {
    __m512i offsets[QSIM_BLOCK / 32], base = _mm512_set1_epi32(low - 1);
    __m512i zero = _mm512_setzero_si512(), beyond = _mm512_set1_epi32(low + 65534);
    int vectors = (count + 31) / 32, first = 0, second = 0;
    for (int i = 0; i < 2 * vectors; i++) {
        int left = count - 16 * i;
        __mmask16 used = left >= 16 ? 65535 : left > 0 ? (1 << left) - 1 : 0;
        __m512i some = _mm512_sub_epi32(_mm512_mask_loadu_epi32(beyond, used, keys + 16 * i), base);
        _mm256_store_si256((__m256i *)offsets + i,
                           _mm512_cvtepi32_epi16(_mm512_max_epi32(some, zero)));
    }
    for (int step = 1 << (31 - __builtin_clz(high - low + 1)); step; step /= 2) {
        __m512i one = _mm512_set1_epi16(first + step), other = _mm512_set1_epi16(second + step);
        int below_one = 0, below_other = 0;
        for (int i = 0; i < vectors; i++) {
            below_one += __builtin_popcount(_mm512_cmplt_epu16_mask(offsets[i], one));
            below_other += __builtin_popcount(_mm512_cmplt_epu16_mask(offsets[i], other));
        }
        first += step & -(below_one <= ranks[0]);
        second += step & -(below_other <= ranks[1]);
    }
    out[0] = first ? first + low - 1 : 0;
    out[1] = second ? second + low - 1 : 0;
}
#endif

static inline void qsim_select_keys(int32_t *keys, int count, int32_t low, int32_t high,
                                    const int64_t *ranks, int32_t *out) {
#ifdef QSIM_HAS_CLONES
    if (0 < low && low <= high && high - low < 32767 && __builtin_cpu_supports("avx512bw")) {
        qsim_select_narrow(keys, count, low, high, ranks, out);
        return;
    }
#endif
    qsim_select_wide(keys, count, low, high, ranks, out);
}

#endif
