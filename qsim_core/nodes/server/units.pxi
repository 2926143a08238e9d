# A server's units: what state each is in, and which one takes the next job.

cdef struct Units:
    Unit* freed_last  # the free units, where their numbers do not matter
    int64_t count[UNIT_STATES]
    Bitmap taken      # those that are not free, where they do
    Unit** all
    int64_t size      # the most that the server has had
    int64_t made      # in this run. A unit is made when first needed, so the others cost nothing.
    int64_t room      # in `all` and `taken`; above `made`, unless that is `size`
    double first_use


cdef inline void reset_units(Sim* sim, Server* server, int64_t size) noexcept nogil:
    cdef Units* units = &server.units
    cdef int64_t i
    for i in range(units.made if server.node.features & NUMBERED else 0):
        clear_bit(&units.taken, i)
    memset(units.count, 0, sizeof(units.count))
    units.size = units.count[<int>FREE] = size
    units.made, units.freed_last, units.first_use = 0, NULL, 0
    make_room_for_a_unit(sim, server)


cdef inline void make_room_for_a_unit(Sim* sim, Server* server) noexcept nogil:
    if server.units.made == server.units.room < server.units.size:
        grow_units(sim, server)


cdef void grow_units(Sim* sim, Server* server) noexcept nogil:
    cdef Units* units = &server.units
    cdef Unit** before = units.all
    cdef int64_t i
    units.room = min(max(2 * units.room, 64), units.size)
    units.all = <Unit**>allocate(sim, units.room * sizeof(Unit*))
    make_bitmap(sim, &units.taken, units.room)
    for i in range(units.made):
        units.all[i] = before[i]
        if before[i].state != FREE and server.node.features & NUMBERED:
            set_bit(&units.taken, i)


cdef Unit* make_unit(Sim* sim, Server* server) noexcept nogil:
    cdef Units* units = &server.units
    cdef Unit* unit = units.all[units.made]
    if unit == NULL:
        unit = units.all[units.made] = <Unit*>allocate(sim, sizeof(Unit))
        if server.node.features & NEEDS:
            unit.holdings = <Entry*>allocate(sim, server.node.demand.most_needs * sizeof(Entry))
    if units.made == 0:
        units.first_use = sim.now
    reset_unit(sim, unit, &server.node, units.made, NULL)
    cdef Timer* timer = &heap_of(sim, WORK_ENDS).timers[unit.timer]
    timer.kind, timer.owner = SERVICE_ENDS, server
    units.made += 1
    make_room_for_a_unit(sim, server)
    if server.node.features & BREAKS:
        start_ageing(sim, unit, &server.breakdown)
    return unit


cdef void age_all_units(Sim* sim, Server* server) noexcept nogil:
    """By the calendar, a unit fails whether or not it was ever used."""
    if server.node.features & BREAKS and not only_work_wears(&server.breakdown):
        while server.units.made < server.units.size:
            make_unit(sim, server)


cdef inline Unit* take_free_unit(Sim* sim, Server* server, int features) noexcept nogil:
    """The lowest-numbered; or, where no figure can tell units apart, the one freed last."""
    cdef Units* units = &server.units
    cdef Unit* unit = units.freed_last
    cdef int64_t index
    if features & NUMBERED:
        index = lowest_clear(&units.taken)
        unit = units.all[index] if index < units.made else make_unit(sim, server)
        set_bit(&units.taken, index)
    elif rarely(unit == NULL):
        unit = make_unit(sim, server)
    else:
        units.freed_last = unit.freed_before
    units.count[<int>FREE] -= 1
    units.count[<int>WORKING] += 1
    unit.state = WORKING
    return unit


cdef void consider_next_unit(Sim* sim, Server* server) noexcept nogil:
    """Let a discipline read the unit that the job it picks will get."""
    sim.unit = lowest_clear(&server.units.taken)
    sim.previous_kind = server.units.all[sim.unit].last_kind if sim.unit < server.units.made else -1


cdef inline int64_t units_that_are(const Server* server, UnitState state) noexcept nogil:
    return server.units.count[<int>state]


cdef inline void set_state(Server* server, Unit* unit, UnitState state) noexcept nogil:
    server.units.count[<int>unit.state] -= 1
    server.units.count[<int>state] += 1
    unit.state = state


cdef inline void empty_unit(Server* server, Unit* unit, int features) noexcept nogil:
    unit.job = NULL
    if features & BREAKS and unit.failed:
        set_state(server, unit, FAILED_EMPTY)
        return
    if not features & UNITS_CAN_BLOCK:
        unit.state = WORKING  # which it is; saying so lets the compiler fold the counts
    set_state(server, unit, FREE)
    if features & NUMBERED:
        clear_bit(&server.units.taken, unit.index)
    else:
        unit.freed_before, server.units.freed_last = server.units.freed_last, unit


cdef inline int64_t occupied(const Server* server) noexcept nogil:
    return (
        units_that_are(server, WORKING) + units_that_are(server, BLOCKED)
        + units_that_are(server, FAILED_HOLDING)
    )


cdef inline int64_t startable(const Server* server, int features) noexcept nogil:
    """How many more jobs could be put on units now; may be below 0."""
    if not features & SCHEDULED:
        return units_that_are(server, FREE)
    if units_that_are(server, PAUSED):
        return 0
    return min(units_that_are(server, FREE), server.duty.on_duty - occupied(server))


cdef bint has_unit_up(Sim* sim, Node* node) noexcept nogil:
    cdef Server* server = <Server*>node
    cdef int64_t i
    if server.duty.on_duty == 0:
        return False
    for i in range(server.units.made):
        if not server.units.all[i].failed:
            return True
    return server.units.made < server.units.size
