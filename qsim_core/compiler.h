/* What the core asks of the C compiler beyond standard Cython. */
#ifndef QSIM_COMPILER_H
#define QSIM_COMPILER_H

#include <setjmp.h>
#include <stdint.h> /* defines __GLIBC__ */
#include <string.h>

#if defined(__GNUC__)
/* A hot function called with constant feature flags must be inlined to shed the unused ones. */
#undef CYTHON_INLINE
#define CYTHON_INLINE inline __attribute__((always_inline))
#define qsim_rarely(condition) __builtin_expect(!!(condition), 0)
#define qsim_prefetch(address) __builtin_prefetch(address)
#define qsim_opaque(value) __asm__("" : "+r"(value))
#define qsim_lowest_bit(word) __builtin_ctzll(word)
#else
#include <intrin.h>
#define qsim_rarely(condition) (condition)
#define qsim_prefetch(address) ((void)0)
#define qsim_opaque(value) ((void)0)
static inline int qsim_lowest_bit(uint64_t word) {
    unsigned long index;
    _BitScanForward64(&index, word);
    return (int)index;
}
#endif

/* AddressSanitizer cannot see inside a pool, so pools tell it which of their bytes are in use. */
#if defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#define QSIM_RED_ZONE 64
#define qsim_poison(address, size) ASAN_POISON_MEMORY_REGION(address, size)
#define qsim_unpoison(address, size) ASAN_UNPOISON_MEMORY_REGION(address, size)
#define qsim_is_poisoned(address) __asan_address_is_poisoned(address)
#else
#define QSIM_RED_ZONE 0
#define qsim_poison(address, size) ((void)0)
#define qsim_unpoison(address, size) ((void)0)
#define qsim_is_poisoned(address) 0
#endif

/* One copy of a kernel per vector width, chosen when the module loads. */
#if defined(__x86_64__) && defined(__GLIBC__) && defined(__GNUC__) && !defined(__clang__) && \
    !defined(QSIM_PORTABLE)
#define QSIM_KERNEL __attribute__((target_clones("avx512f", "avx2", "default"), unused)) static
#define QSIM_HAS_CLONES
#else
#define QSIM_KERNEL static inline
#endif

static CYTHON_INLINE uint64_t qsim_bits(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static CYTHON_INLINE double qsim_from_bits(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Take the other key, and its tag, if it is less, and return whether the keys are equal.
   Compilers make a branch of two selects on one condition, and this one cannot be predicted.
   The conditional moves gain 9% on a server of 100 units over the masks below. */
static CYTHON_INLINE int qsim_take_less(uint64_t *key, uint64_t *tag, uint64_t other_key,
                                        uint64_t other_tag) {
#if defined(__GCC_ASM_FLAG_OUTPUTS__) && defined(__x86_64__) && !defined(QSIM_PORTABLE)
    _Bool equal;
    __asm__("cmp %0, %3; cmovb %3, %0; cmovb %4, %1"
            : "+&r"(*key), "+r"(*tag), "=@ccz"(equal)
            : "r"(other_key), "r"(other_tag));
#else
    int equal = other_key == *key;
    *tag ^= (*tag ^ other_tag) & -(uint64_t)(other_key < *key);
    *key = other_key < *key ? other_key : *key;
#endif
    return equal;
}

/* The loop holds no Python objects and owns no memory on its stack, so an error can leave it
   in one jump, and no hot function returns a status. */
typedef struct {
    jmp_buf place;
} qsim_escape;

static inline int qsim_guard(qsim_escape *escape, void (*action)(void *), void *argument) {
    if (setjmp(escape->place)) return 1;
    action(argument);
    return 0;
}

#define qsim_jump(escape) longjmp((escape)->place, 1)

#endif
