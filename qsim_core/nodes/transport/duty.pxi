# A fleet's shifts and breakdowns. Both take a vehicle only once it has handed over its job.

cdef int read_fleet_duty(Reader reader, Fleet* fleet, dict row) except -1:
    fleet.node.timetable = read_timetable(reader, row.pop("shifts", None), 0, 1)
    read_breakdown(reader, &fleet.node, &fleet.breakdown, row, fleet.size)
    fleet.breakdown.always_defers = True
    return 0


cdef void reset_fleet_duty(Sim* sim, Fleet* fleet) noexcept nogil:
    cdef int64_t i
    fleet.down.value = 0
    set_fleet_on_duty(sim, &fleet.node, available_at_start(sim, &fleet.node, 1))
    for i in range(fleet.size if fleet.node.features & BREAKS else 0):
        start_ageing(sim, &fleet.vehicles[i].unit, &fleet.breakdown)


cdef inline void park(Sim* sim, Fleet* fleet, Vehicle* vehicle) noexcept nogil:
    """A vehicle has handed over its job."""
    if fleet.node.features & BREAKS:
        end_job(sim, &vehicle.unit)
    if fleet.node.features & BREAKS or not fleet.on_duty:
        review_vehicle(sim, fleet, vehicle)
    else:
        stand_idle(fleet, vehicle)


cdef void review_vehicle(Sim* sim, Fleet* fleet, Vehicle* vehicle) noexcept nogil:
    """Count a vehicle that has no job as what it now is."""
    if vehicle.unit.job != NULL:
        return
    if vehicle.unit.state == FREE:
        end_idleness(fleet, vehicle, FAILED_EMPTY)
    cdef bint is_down = vehicle.unit.failed or not fleet.on_duty
    level_add(&fleet.down, sim.now, <int>is_down - <int>vehicle.is_down)
    vehicle.is_down = is_down
    if not is_down:
        stand_idle(fleet, vehicle)
    note_change(sim, &fleet.node)


cdef void set_fleet_on_duty(Sim* sim, Node* node, int64_t amount) noexcept nogil:
    cdef Fleet* fleet = <Fleet*>node
    cdef int64_t i
    fleet.on_duty = amount > 0
    set_breakdown_on_duty(sim, &fleet.breakdown, fleet.on_duty)
    note_change(sim, node)
    for i in range(fleet.size if node.timetable != NULL else 0):
        review_vehicle(sim, fleet, &fleet.vehicles[i])


cdef void vehicle_fails_or_recovers(Sim* sim, Unit* unit) noexcept nogil:
    review_vehicle(sim, <Fleet*>unit.node, <Vehicle*>unit)


cdef double vehicles_up(Sim* sim, Node* node, Job* _) noexcept nogil:
    cdef Fleet* fleet = <Fleet*>node
    return fleet.size - fleet.down.value if fleet.on_duty else 0


cdef bint is_fleet_up(Sim* sim, Node* node) noexcept nogil:
    return vehicles_up(sim, node, NULL) > 0


cdef double fleet_down(Sim* sim, void* fleet) noexcept nogil:
    return share_of(sim, <Fleet*>fleet, &(<Fleet*>fleet).down)


cdef double share_lost(Sim* sim, Fleet* fleet, bint is_planned) noexcept nogil:
    cdef double lost = time_lost_to(sim, &fleet.breakdown, is_planned)
    return as_share(ratio(lost, fleet.size * window_length(sim)))


cdef double fleet_failed(Sim* sim, void* fleet) noexcept nogil:
    return share_lost(sim, <Fleet*>fleet, False)


cdef double fleet_maintenance(Sim* sim, void* fleet) noexcept nogil:
    return share_lost(sim, <Fleet*>fleet, True)


cdef double fleet_off_duty(Sim* sim, void* fleet) noexcept nogil:
    cdef double stopped = fleet_failed(sim, fleet) + fleet_maintenance(sim, fleet)
    return as_share(fleet_down(sim, fleet) - stopped) * ((<Node*>fleet).timetable != NULL)
