from libc.stdint cimport uint64_t


cdef extern from "compiler.h" nogil:
    bint rarely "qsim_rarely"(bint condition)
    void prefetch "qsim_prefetch"(const void* address)
    bint take_less "qsim_take_less"(uint64_t* key, uint64_t* tag, uint64_t other, uint64_t its_tag)
    int lowest_bit "qsim_lowest_bit"(uint64_t word)
    uint64_t bits_of "qsim_bits"(double value)
    double from_bits "qsim_from_bits"(uint64_t bits)

    enum:
        RED_ZONE "QSIM_RED_ZONE"
    void poison "qsim_poison"(void* address, size_t size)
    void unpoison "qsim_unpoison"(void* address, size_t size)
    bint is_poisoned "qsim_is_poisoned"(void* address)

    ctypedef struct Escape "qsim_escape":
        pass

    ctypedef void (*Guarded)(void*) noexcept nogil
    bint guard "qsim_guard"(Escape* escape, Guarded action, void* argument)
    void jump "qsim_jump"(Escape* escape)
