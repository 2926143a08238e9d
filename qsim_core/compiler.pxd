from libc.stdint cimport uint64_t


cdef extern from "compiler.h" nogil:
    bint rarely "qsim_rarely"(bint condition)
    void prefetch "qsim_prefetch"(const void* address)
    bint take_less "qsim_take_less"(uint64_t* key, uint64_t* tag, uint64_t other, uint64_t its_tag)
    int lowest_bit "qsim_lowest_bit"(uint64_t word)
    uint64_t bits_of "qsim_bits"(double value)
    double from_bits "qsim_from_bits"(uint64_t bits)

    ctypedef struct Escape "qsim_escape":
        pass

    ctypedef void (*Action)(void*) noexcept nogil
    bint guard "qsim_guard"(Escape* escape, Action action, void* argument)
    void jump "qsim_jump"(Escape* escape)
