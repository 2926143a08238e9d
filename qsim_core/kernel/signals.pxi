# Waiting and waking: how a change in one place gets work done in another.
#
# A change never calls on those whom it concerns. It wakes them, which puts each on the list of a
# stage, and the lists are worked off before the next event. So no chain of consequences, however
# long, deepens the C stack. The stages come in this order:

cdef enum Stage:
    START_WORK      # nodes whose units have changed start what they can, first woken first
    GRANT_REQUESTS  # resources that have changed go to the best requests that now fit
    MOVE_JOBS       # nodes send jobs on and admit refused ones, last woken first
    TEST_CONDITIONS  # watched expressions whose inputs have changed, in the order of the nodes
    STAGE_COUNT

# The first member of anything that can be woken.
cdef struct Waiter:
    int pending  # a bit for each stage on whose list it is

# The waiters to wake when some piece of state changes.
cdef struct Signal:
    Subscription* first

cdef struct Subscription:
    Subscription* next
    Waiter* waiter
    Stage stage


cdef int subscribe(Reader reader, Signal* signal, Waiter* waiter, Stage stage) except -1:
    cdef Subscription* subscription = <Subscription*>reserve(reader, 1, sizeof(Subscription))
    subscription[0] = Subscription(signal.first, waiter, stage)
    signal.first = subscription
    return 0


cdef void notify(Sim* sim, Signal* signal) noexcept nogil:
    cdef Subscription* subscription = signal.first
    while subscription != NULL:
        if subscription.stage == TEST_CONDITIONS:
            wake_condition(sim, <Condition*>subscription.waiter)
        else:
            wake(sim, subscription.waiter, subscription.stage)
        subscription = subscription.next


cdef inline void wake(Sim* sim, Waiter* waiter, Stage stage) noexcept nogil:
    """A waiter is listed once, except to move jobs: that list is a stack, which gives the order
    of a recursive wake-up, the nearest sender first."""
    if stage != MOVE_JOBS:
        if waiter.pending & (1 << stage):
            return
        waiter.pending |= 1 << stage
    (<Waiter**>vector_extend(sim, &sim.pending[<int>stage], sizeof(Waiter*)))[0] = waiter


cdef inline int64_t pending_count(const Sim* sim, Stage stage) noexcept nogil:
    return sim.pending[<int>stage].size


cdef inline bint has_pending(const Sim* sim) noexcept nogil:
    """Whether the last event has left work to do. The first two stages never wait that long."""
    return (pending_count(sim, MOVE_JOBS) | pending_count(sim, TEST_CONDITIONS)) != 0


cdef inline Waiter** pending_at(Sim* sim, Stage stage) noexcept nogil:
    """The list of a stage. Waking anything may move it."""
    return <Waiter**>sim.pending[<int>stage].items


cdef inline Waiter* pop_pending(Sim* sim, Stage stage) noexcept nogil:
    sim.pending[<int>stage].size -= 1
    cdef Waiter* waiter = pending_at(sim, stage)[pending_count(sim, stage)]
    if stage != MOVE_JOBS:
        waiter.pending &= ~(1 << stage)
    return waiter


cdef void reverse_pending(Sim* sim, Stage stage, int64_t low) noexcept nogil:
    """Let the waiters listed from position `low` on be popped in the order they were woken."""
    cdef Waiter** waiters = pending_at(sim, stage)
    cdef int64_t high = pending_count(sim, stage) - 1
    while low < high:
        waiters[low], waiters[high] = waiters[high], waiters[low]
        low, high = low + 1, high - 1


cdef void clear_pending(Sim* sim) noexcept nogil:
    cdef int stage
    for stage in range(STAGE_COUNT):
        while pending_count(sim, <Stage>stage):
            pop_pending(sim, <Stage>stage)
