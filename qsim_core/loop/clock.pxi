# Timers, the order of things within an instant, and the guard against time standing still.

from qsim_core.calendar cimport (
    PRIORITY_SHIFT, UNSET, Heap, Timer, heap_acquire, heap_cancel, heap_clear, heap_close,
    heap_look_ahead, heap_open, heap_rebuild, heap_release, heap_replay, heap_set,
    heap_time,
)

# The calendar is three heaps. Arrivals and edges are few, so theirs stay shallow however much
# work is under way; and the loop looks at edges only when it meets `sim.barrier`.
cdef enum Lane:
    EDGES
    WORK_ENDS
    ARRIVALS

# The order within an instant. A lane has at most two phases, so a timer stores only "the later".
cdef enum Phase:
    EDGE
    SETTLING  # work starts once all of an instant's edges have taken effect
    WORK_END
    PATIENCE
    ARRIVAL

cdef enum Event:
    SERVICE_ENDS
    DELAY_ENDS
    SHARE_ENDS
    LEG_ENDS
    ITEM_ARRIVES
    HEADWAY_ENDS
    PATIENCE_ENDS
    TIMEOUT
    JOBS_ARRIVE
    TIMETABLE_CHANGES
    UNIT_FAILS
    REPAIR_ENDS
    EDGES_DONE

cdef enum:
    STEPS_AT_ONE_INSTANT = 2000000


cdef inline int64_t take_number(Sim* sim) noexcept nogil:
    sim.sequence += 1
    return sim.sequence


cdef inline int32_t new_timer(Sim* sim, Lane lane, Event event, void* target) noexcept nogil:
    cdef int32_t slot = heap_acquire(&sim.lanes[<int>lane], event, target)
    need_memory(sim, slot >= 0)
    return slot


cdef inline void set_timer(
    Sim* sim, Lane lane, int32_t slot, double time, Phase phase
) noexcept nogil:
    cdef uint64_t order = take_number(sim)
    order += <uint64_t>(phase == PATIENCE or phase == SETTLING) << PRIORITY_SHIFT
    heap_set(&sim.lanes[<int>lane], slot, bits_of(time), order)
    if lane == EDGES:
        sim.barrier = min(sim.barrier, bits_of(time))


cdef void set_work_timer(Sim* sim, int32_t slot, double time, Phase phase) noexcept nogil:
    set_timer(sim, WORK_ENDS, slot, time, phase)


cdef void set_edge_timer(Sim* sim, int32_t slot, Event event, double time) noexcept nogil:
    sim.lanes[<int>EDGES].timers[slot].kind = event
    set_timer(sim, EDGES, slot, time, SETTLING if event == EDGES_DONE else EDGE)


cdef void cancel(Sim* sim, Lane lane, int32_t slot) noexcept nogil:
    heap_cancel(&sim.lanes[<int>lane], slot)


cdef inline bint is_set(Sim* sim, Lane lane, int32_t slot) noexcept nogil:
    return heap_time(&sim.lanes[<int>lane], slot) < UNSET


cdef inline double time_of(Sim* sim, Lane lane, int32_t slot) noexcept nogil:
    return from_bits(heap_time(&sim.lanes[<int>lane], slot))


cdef inline double after(Sim* sim, double span, Node* node, Value* origin) noexcept nogil:
    """The time `span` from now. `origin` is the value that gave it, or NULL."""
    cdef double time = sim.now + span
    if rarely(not time > sim.now):
        return no_time_passes(sim, span, node, origin)
    return time


cdef double no_time_passes(Sim* sim, double span, Node* node, Value* origin) noexcept nogil:
    if not span >= 0:
        fail_in(sim, NOT_A_TIME, node, span, origin)
    if span > 0 and origin != NULL and (origin.form == CONSTANT or sim.plain_clock):
        fail_in(sim, LOST_TO_ROUNDING, node, span, origin)
    if node.type == SOURCE and (<Source*>node).limit < INT64_MAX:
        sim.still_steps = 0  # a finite supply of jobs is no endless loop
    stand_still(sim, node)
    return sim.now


cdef inline void stand_still(Sim* sim, Node* node) noexcept nogil:
    """Count a step that takes no time. The bound lets every job pass every node many times."""
    if sim.still_since != sim.now:
        sim.still_since, sim.still_steps = sim.now, 0
    sim.still_steps += 1
    if rarely(sim.still_steps > STEPS_AT_ONE_INSTANT):
        if sim.still_steps > STEPS_AT_ONE_INSTANT + sim.jobs.made * (4.0 * sim.node_count + 20):
            fail(sim, STANDSTILL, node, 0)
