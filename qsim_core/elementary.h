/* log, exp and sincos from + - * / alone. The C library picks its versions by CPU, and they
   differ in the last bit; these vectorise and give the same bits everywhere. */
#ifndef QSIM_ELEMENTARY_H
#define QSIM_ELEMENTARY_H

#include <math.h>

#include "compiler.h"

/* ln 2 in two parts; the first has so few bits that its product with an exponent is exact. */
#define QSIM_LN2_HIGH 0x1.62e42fee00000p-1
#define QSIM_LN2_LOW 0x1.a39ef35793c76p-33
#define QSIM_SQRT_HALF_BITS 0x3FE6A09E667F3BCDull

/* For positive normal x = m 2^e with m in [sqrt(1/2), sqrt 2): ln m = 2 atanh((m-1)/(m+1)).
   It comes in two halves. A kernel that runs each over a whole block has shorter chains of
   dependent operations, which gains a fifth. */
static CYTHON_INLINE void qsim_log_reduce(double x, double *e, double *f, double *s) {
    uint64_t shifted = qsim_bits(x) + (0x3FF0000000000000ull - QSIM_SQRT_HALF_BITS);
    *e = qsim_from_bits(0x4330000000000000ull | shifted >> 52) - (0x1p52 + 1023);
    *f = qsim_from_bits((shifted & 0x000FFFFFFFFFFFFFull) + QSIM_SQRT_HALF_BITS) - 1;
    *s = *f / (2 + *f);
}

static CYTHON_INLINE double qsim_log_series(double e, double f, double s) {
    double z = s * s, zz = z * z;
    double odd = 2. / 3 + zz * (2. / 7 + zz * (2. / 11 + zz * (2. / 15 + zz * (2. / 19))));
    double even = 2. / 5 + zz * (2. / 9 + zz * (2. / 13 + zz * (2. / 17 + zz * (2. / 21))));
    return e * QSIM_LN2_HIGH + (f - (s * (f - (z * odd + zz * even)) - e * QSIM_LN2_LOW));
}

static CYTHON_INLINE double qsim_log(double x) {
    double e, f, s;
    qsim_log_reduce(x, &e, &f, &s);
    return qsim_log_series(e, f, s);
}

/* Taylor's series on the remainder after whole powers of 2. Saturates instead of overflowing. */
static CYTHON_INLINE double qsim_exp(double x) {
    x = x > -708 ? x : -708;
    x = x < 709 ? x : 709;
    double rounded = x * 1.4426950408889634 + 0x1.8p52, k = rounded - 0x1.8p52;
    double r = (x - k * QSIM_LN2_HIGH) - k * QSIM_LN2_LOW, z = r * r;
    double even = 1. / 2 + z * (1. / 24 + z * (1. / 720 + z * (1. / 40320 +
                  z * (1. / 3628800 + z * (1. / 479001600)))));
    double odd = 1. / 6 + z * (1. / 120 + z * (1. / 5040 + z * (1. / 362880 +
                 z * (1. / 39916800 + z * (1. / 6227020800)))));
    return (1 + (r + z * (even + r * odd))) * qsim_from_bits((qsim_bits(rounded) + 1023) << 52);
}

/* The point at `turn` of the way round the unit circle: series at a quarter of the angle,
   doubled twice. */
static CYTHON_INLINE void qsim_circle(double turn, double *x, double *y) {
    double a = (turn - 0.5) * 1.5707963267948966, z = a * a;
    double s = a * (1 - z * (1. / 6 - z * (1. / 120 - z * (1. / 5040 - z * (1. / 362880 -
               z * (1. / 39916800 - z * (1. / 6227020800 - z * (1. / 1307674368000))))))));
    double c = 1 - z * (1. / 2 - z * (1. / 24 - z * (1. / 720 - z * (1. / 40320 - z *
               (1. / 3628800 - z * (1. / 479001600 - z * (1. / 87178291200 -
               z * (1. / 20922789888000))))))));
    double half_x = (c - s) * (c + s), half_y = 2 * s * c;
    *x = (half_x - half_y) * (half_x + half_y);
    *y = 2 * half_x * half_y;
}

/* The functions below serve expressions, which may pass any double. Out of its domain, each
   gives nan. */

static inline double qsim_any_log(double x) {
    if (!(x > 0)) return NAN;
    if (x < 0x1p-1000) return qsim_log(x * 0x1p100) - 100 * (QSIM_LN2_HIGH + QSIM_LN2_LOW);
    return x < INFINITY ? qsim_log(x) : x;
}

/* A whole exponent is worked out by squaring, so that 3 ^ 2 is exactly 9. */
static inline double qsim_power(double base, double exponent) {
    double result = 1, size = fabs(exponent);
    if (size <= 64 && size == (double)(int)size) {
        for (int left = (int)size; left; left >>= 1, base *= base) result *= left & 1 ? base : 1;
        return exponent >= 0 ? result : 1 / result;
    }
    if (exponent == 0.5) return sqrt(base);
    if (base < 0 && exponent != floor(exponent)) return NAN;
    if (base == 0) return exponent > 0 ? 0 : NAN;
    double logarithm = fabs(base) == 1 ? 0 : exponent * qsim_any_log(fabs(base));
    result = logarithm > 709 ? INFINITY : logarithm < -708 ? 0 : qsim_exp(logarithm);
    return base < 0 && floor(exponent / 2) != exponent / 2 ? -result : result;
}

/* sin(x + quarters * pi / 2). Whole quarter turns are taken off x in three exact parts (Cody and
   Waite), and Taylor's series gives the rest. */
static inline double qsim_sine(double x, int quarters) {
    if (!(fabs(x) < 1e15)) return NAN;
    double k = floor(x * 0.6366197723675814 + 0.5), sum = 1;
    double a = ((x - k * 0x1.921fb54p0) - k * 0x1.10b461p-30) - k * 0x1.a62633145c06ep-58;
    quarters += (int)(k - 4 * floor(k / 4));
    for (int n = quarters & 1 ? 19 : 20; n > 0; n -= 2) sum = 1 - sum * (a * a) / (n * (n + 1));
    sum *= quarters & 1 ? 1 : a;
    return quarters & 2 ? -sum : sum;
}

#endif
