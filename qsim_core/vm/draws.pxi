# Random draws. Each place in a model has a stream of its own, drawn a block ahead.

from qsim_core.generator cimport Generator, seed_generator
from qsim_core.samplers cimport DRAWS, Distribution, draw_block, read_distribution, rescale

cdef struct Sampler:
    double draws[DRAWS + 1]  # a DrawBuffer reads one past the last
    Distribution distribution
    Generator generator
    uint64_t stream
    bint seeded  # for this replication

# A node's own cursor into the draws of the value that it needs most often. It saves two loads
# for each draw, which gains 6 to 9% on a single queue.
cdef struct DrawBuffer:
    double upcoming  # the draw at the cursor
    double* cursor
    double* end
    Value* value


cdef inline void connect(DrawBuffer* buffer, Value* value) noexcept nogil:
    buffer.cursor, buffer.end, buffer.value = NULL, NULL, value


cdef inline double next_draw(Sim* sim, DrawBuffer* buffer, Node* node, Job* job) noexcept nogil:
    """Evaluate the buffer's value, of whatever form."""
    cdef double* cursor = buffer.cursor
    if rarely(cursor == buffer.end):
        if buffer.value.form == CONSTANT:
            return buffer.value.constant
        return refill(sim, buffer, node, job)
    cdef double draw = buffer.upcoming
    buffer.cursor, buffer.upcoming = cursor + 1, cursor[1]
    return draw


cdef double refill(Sim* sim, DrawBuffer* buffer, Node* node, Job* job) noexcept nogil:
    """Evaluate the value once, and take over the draws that it has left."""
    cdef double first = evaluate_tree(sim, buffer.value, node, job)
    buffer.cursor, buffer.end = buffer.value.cursor, buffer.value.end
    buffer.value.cursor = buffer.value.end
    if buffer.cursor != buffer.end:
        buffer.upcoming = buffer.cursor[0]
    return first


cdef inline Generator* generator_of(Sim* sim, Sampler* sampler) noexcept nogil:
    """A stream is seeded when first used, so that those which a run leaves alone cost nothing."""
    if not sampler.seeded:
        seed_generator(&sampler.generator, sim.seed, sampler.stream)
        sampler.seeded = True
    return &sim.shared if sim.shared.xorshift else &sampler.generator


cdef void draw_ahead(Sim* sim, Value* value) noexcept nogil:
    cdef Sampler* sampler = value.sampler
    cdef int count = DRAWS
    if value.form == MIX:
        draw_mix(sim, value, sampler.draws)
    else:
        count = draw_block(&sampler.distribution, generator_of(sim, sampler), sampler.draws)
    value.cursor, value.end = sampler.draws, &sampler.draws[0] + count


cdef inline void draw_mix(Sim* sim, Value* mix, double* out) noexcept nogil:
    """A block from a mix of constants and draws. The places of the draws are listed first and
    filled afterwards, since no processor could predict which is which."""
    cdef Value* drawn[DRAWS]
    cdef int places[DRAWS]
    cdef Value* branch
    cdef int i, count = 0
    for i in range(DRAWS):
        branch = drawn[count] = pick_at_random(sim, mix, NULL)
        out[i], places[count] = branch.constant, i
        count += branch.form == DRAW
    for i in range(count):
        out[places[i]] = evaluate(sim, drawn[i], NULL, NULL)
