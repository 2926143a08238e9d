# A server's units: what state each is in, which is the lowest free one, and the time spent.

from qsim_core.compiler cimport lowest_bit

cdef enum UnitState:
    FREE
    WORKING
    BLOCKED
    FAILED_EMPTY
    FAILED_HOLDING
    PARKED  # its job was interrupted by a drop in the schedule
    UNIT_STATES

cdef enum:
    BITMAP_DEPTH = 5

# Also a vehicle of a fleet, and the drive of a conveyor.
cdef struct Unit:
    Node* node
    Job* job
    Unit* freed_before
    double due
    int32_t timer
    int32_t index
    UnitState state
    bint failed
    bint done            # its job's service has ended
    int32_t wear_timer   # its next failure, or the end of its repair
    double life          # working time to its next failure
    double wearing_since
    double left          # work to do when it resumes
    double setup_left    # of a setup that a pre-emption cut short
    double work          # its job's service when it was put on, without the setup
    int32_t last_kind    # -1 before its first job
    int32_t place        # where a vehicle is, or is bound
    int32_t leg          # of a vehicle's trip
    int64_t started
    Entry* repair_claim
    double failed_at
    Entry by_start       # among the server's started or parked units; a vehicle among the idle
    Entry as_victim
    Entry* holdings      # one for each need, among the holders of a pre-emptive resource

# A bit for each unit that is not free, and above every 64 bits one that says all are set.
cdef struct Bitmap:
    int32_t depth
    uint64_t* levels[BITMAP_DEPTH]


cdef inline int64_t lowest_clear(const Bitmap* bitmap) noexcept nogil:
    cdef int64_t index = 0
    cdef int level
    for level in range(bitmap.depth - 1, 0, -1):
        index = 64 * index + lowest_bit(~bitmap.levels[level][index])
    return 64 * index + lowest_bit(~bitmap.levels[0][index])


cdef inline void set_bit(Bitmap* bitmap, uint64_t index) noexcept nogil:
    cdef uint64_t word = bitmap.levels[0][index >> 6] | (1ULL << (index & 63))
    cdef int level
    bitmap.levels[0][index >> 6] = word
    for level in range(1, bitmap.depth):
        index >>= 6
        word = bitmap.levels[level][index >> 6] | (<uint64_t>(~word == 0) << (index & 63))
        bitmap.levels[level][index >> 6] = word


cdef inline void clear_bit(Bitmap* bitmap, uint64_t index) noexcept nogil:
    cdef int level
    bitmap.levels[0][index >> 6] &= ~(1ULL << (index & 63))
    for level in range(1, bitmap.depth):
        index >>= 6
        bitmap.levels[level][index >> 6] &= ~(1ULL << (index & 63))


cdef void make_room_for_units(Sim* sim, Server* server, int64_t size) noexcept nogil:
    cdef Unit** units = server.units
    cdef int64_t i, words = max(size, 2 * server.room_for)
    if size <= server.room_for:
        return
    server.units = <Unit**>allocate(sim, words * sizeof(Unit*))
    for i in range(server.room_for):
        server.units[i] = units[i]
    server.room_for, server.taken.depth = words, 0
    while words > 1 or server.taken.depth == 0:
        words = (words + 63) // 64
        server.taken.levels[server.taken.depth] = <uint64_t*>allocate(sim, words * 8)
        server.taken.depth += 1
    for i in range(server.in_play):
        if units[i].state != FREE and server.node.features & NUMBERED:
            set_bit(&server.taken, i)


cdef void reset_unit(Sim* sim, Unit* unit, Node* node, int32_t index, Event event) noexcept nogil:
    unit.node, unit.index, unit.job, unit.state = node, index, NULL, FREE
    unit.failed, unit.done, unit.repair_claim = False, False, NULL
    unit.last_kind, unit.setup_left = -1, 0
    unit.timer = new_timer(sim, WORK_ENDS, event, unit)
    sim.lanes[<int>WORK_ENDS].timers[unit.timer].owner = node


cdef Unit* bring_into_play(Sim* sim, Server* server) noexcept nogil:
    """Units are set up when first needed, so those never used cost nothing."""
    cdef Unit* unit = server.units[server.in_play]
    if unit == NULL:
        unit = <Unit*>allocate(sim, sizeof(Unit))
        if server.node.features & NEEDS:
            unit.holdings = <Entry*>allocate(sim, server.claimant.count * sizeof(Entry))
        server.units[server.in_play] = unit
    reset_unit(sim, unit, &server.node, server.in_play, SERVICE_ENDS)
    server.in_play += 1
    if server.breakdown != NULL:
        start_ageing(sim, unit)
    return unit


cdef inline Unit* take_free_unit(Sim* sim, Server* server, int features) noexcept nogil:
    """The lowest-numbered; or, where no figure can tell units apart, the one freed last."""
    cdef Unit* unit = server.freed_last
    cdef int64_t index
    if features & NUMBERED:
        index = lowest_clear(&server.taken)
        unit = server.units[index] if index < server.in_play else bring_into_play(sim, server)
        set_bit(&server.taken, index)
    elif rarely(unit == NULL):
        unit = bring_into_play(sim, server)
    else:
        server.freed_last = unit.freed_before
    server.count[<int>FREE] -= 1
    server.count[<int>WORKING] += 1
    unit.state = WORKING
    return unit


cdef inline void set_state(Server* server, Unit* unit, UnitState state) noexcept nogil:
    server.count[<int>unit.state] -= 1
    server.count[<int>state] += 1
    unit.state = state


cdef inline void empty_unit(Server* server, Unit* unit, int features) noexcept nogil:
    unit.job = NULL
    if features & BREAKS and unit.failed:
        set_state(server, unit, FAILED_EMPTY)
        return
    if not features & STALLS:
        unit.state = WORKING  # which it is; saying so lets the compiler fold the counts
    set_state(server, unit, FREE)
    if features & NUMBERED:
        clear_bit(&server.taken, unit.index)
    else:
        unit.freed_before, server.freed_last = server.freed_last, unit


cdef inline int64_t occupied(const Server* server) noexcept nogil:
    return (
        server.count[<int>WORKING] + server.count[<int>BLOCKED] + server.count[<int>FAILED_HOLDING]
    )


cdef inline int64_t startable(const Server* server, int features) noexcept nogil:
    """How many more jobs could be put on units now; may be below 0."""
    if not features & SCHEDULED:
        return server.count[<int>FREE]
    if server.count[<int>PARKED]:
        return 0
    return min(server.count[<int>FREE], server.on_duty - occupied(server))


cdef inline void touch(Sim* sim, Server* server, int features) noexcept nogil:
    """Bring the time averages up to now. It comes before every change of a server's state."""
    cdef double now = sim.now, span = now - server.books.since
    server.books.since = now
    book(server, &server.books, span, features)


cdef inline void book(const Server* server, Books* books, double span, int features) noexcept nogil:
    cdef int64_t waiting = server.node.waiting, working = server.count[<int>WORKING]
    cdef int64_t blocked, spare, idle, units
    books.waiting += waiting * span
    books.working += working * span
    if rarely(waiting > books.most_waiting):
        books.most_waiting = waiting if span > 0 else books.most_waiting
    if rarely(server.node.present > books.most_present):
        books.most_present = server.node.present if span > 0 else books.most_present
    if not features & STALLS:
        return
    cdef int64_t stalled = server.node.present - waiting - working
    if features & SCHEDULED and not features & BREAKS and stalled == 0:
        # What follows comes to this when no job is held up and nobody works overtime.
        if working <= server.on_duty and server.staff == server.base_staff:
            span *= server.staff - server.on_duty
            books.down += span
            books.off_duty += span
            return
    books.stalled += stalled * span
    if not features & SCHEDULED:
        books.blocked += server.count[<int>BLOCKED] * span
        if features & BREAKS:
            books.down += (
                server.count[<int>FAILED_EMPTY] + server.count[<int>FAILED_HOLDING]
            ) * span
        return
    # Units are off duty by number, not by name: idle ones go first, then blocked ones.
    spare = max(server.on_duty - working - server.count[<int>FAILED_HOLDING], 0)
    blocked = min(server.count[<int>BLOCKED], spare)
    idle = min(server.count[<int>FREE], spare - blocked)
    units = max(server.staff, working)
    books.blocked += blocked * span
    books.down += (units - working - blocked - idle) * span
    books.added += (units - server.base_staff) * span
    books.off_duty += (server.base_staff - max(server.on_duty, working)) * span
