/* xoshiro128**, for several generators side by side. */
#ifndef QSIM_XOSHIRO_H
#define QSIM_XOSHIRO_H

#include <stddef.h>

#include "compiler.h"

#define QSIM_WORD_LANES 8

static CYTHON_INLINE uint32_t qsim_rotate(uint32_t word, int places) {
    return word << places | word >> (32 - places);
}

static CYTHON_INLINE uint32_t qsim_next_word(uint32_t *state, int lane) {
    uint32_t *a = state + lane, *b = a + QSIM_WORD_LANES, *c = b + QSIM_WORD_LANES,
             *d = c + QSIM_WORD_LANES;
    uint32_t word = qsim_rotate(*b * 5, 7) * 9, shifted = *b << 9;
    *c ^= *a;
    *d ^= *b;
    *b ^= *c;
    *a ^= *d;
    *c ^= shifted;
    *d = qsim_rotate(*d, 11);
    return word;
}

/* The state cannot overlap `out`, so it stays in registers. */
QSIM_KERNEL void qsim_next_words(uint32_t *__restrict state, uint32_t *__restrict out,
                                 ptrdiff_t rounds) {
    for (; rounds > 0; rounds--, out += QSIM_WORD_LANES)
#pragma GCC unroll 1
        for (int lane = 0; lane < QSIM_WORD_LANES; lane++) out[lane] = qsim_next_word(state, lane);
}

#endif
