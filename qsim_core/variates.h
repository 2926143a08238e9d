/* Kernels that turn one block of random words into one block of variates. */
#ifndef QSIM_VARIATES_H
#define QSIM_VARIATES_H

#include "elementary.h"

#define QSIM_DRAWS 64

/* (word + 0.5) / 2^32, through the signed conversion that every vector unit has. */
static CYTHON_INLINE double qsim_unit(uint32_t word) {
    return ((double)(int32_t)(word ^ 0x80000000u) + 2147483648.5) * 0x1p-32;
}

QSIM_KERNEL void qsim_uniforms(const uint32_t *words, double *out, double low, double width) {
    for (int i = 0; i < QSIM_DRAWS; i++) out[i] = low + width * qsim_unit(words[i]);
}

QSIM_KERNEL void qsim_exponentials(const uint32_t *words, double *out, double mean) {
    double e[QSIM_DRAWS], f[QSIM_DRAWS], s[QSIM_DRAWS];
    for (int i = 0; i < QSIM_DRAWS; i++) qsim_log_reduce(qsim_unit(words[i]), e + i, f + i, s + i);
    for (int i = 0; i < QSIM_DRAWS; i++) out[i] = -mean * qsim_log_series(e[i], f[i], s[i]);
}

/* Box and Muller (1958): a radius and an angle give two normals. */
QSIM_KERNEL void qsim_normals(const uint32_t *words, double *out, double mean, double sd) {
    double e[QSIM_DRAWS / 2], f[QSIM_DRAWS / 2], s[QSIM_DRAWS / 2], radii[QSIM_DRAWS / 2];
    for (int i = 0; i < QSIM_DRAWS / 2; i++)
        qsim_log_reduce(qsim_unit(words[i]), e + i, f + i, s + i);
    for (int i = 0; i < QSIM_DRAWS / 2; i++)
        radii[i] = sd * sqrt(-2 * qsim_log_series(e[i], f[i], s[i]));
    for (int i = 0; i < QSIM_DRAWS / 2; i++) {
        double radius = radii[i], x, y;
        qsim_circle(qsim_unit(words[i + QSIM_DRAWS / 2]), &x, &y);
        out[i] = mean + radius * x;
        out[i + QSIM_DRAWS / 2] = mean + radius * y;
    }
}

QSIM_KERNEL void qsim_triangulars(const uint32_t *words, double *out, double low, double width,
                                  double peak) {
    for (int i = 0; i < QSIM_DRAWS; i++) {
        double u = qsim_unit(words[i]);
        double root = sqrt(u < peak ? u * peak : (1 - u) * (1 - peak));
        out[i] = low + width * (u < peak ? root : 1 - root);
    }
}

/* values[i] = factor * ln(values[i]) */
QSIM_KERNEL void qsim_logs(double *values, double factor) {
    for (int i = 0; i < QSIM_DRAWS; i++) values[i] = factor * qsim_log(values[i]);
}

/* values[i] = factor * exp(values[i]) */
QSIM_KERNEL void qsim_exps(double *values, double factor) {
    for (int i = 0; i < QSIM_DRAWS; i++) values[i] = factor * qsim_exp(values[i]);
}

/* Marsaglia and Tsang (2000): each normal becomes a gamma of shape d + 1/3, or -1 if rejected. */
QSIM_KERNEL void qsim_gamma_trials(const uint32_t *words, double *normals, double d) {
    double c = 1 / sqrt(9 * d);
    for (int i = 0; i < QSIM_DRAWS; i++) {
        double x = normals[i], root = 1 + c * x, v = root * root * root;
        double bound = 0.5 * x * x + d * (1 - v + qsim_log(v > 0 ? v : 1));
        normals[i] = (v > 0) & (qsim_log(qsim_unit(words[i])) < bound) ? d * v : -1;
    }
}

#endif
