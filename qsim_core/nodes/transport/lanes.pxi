# Lanes with a capacity. In a fleet that has any, a vehicle drives its way one lane at a time, and
# stays in a lane until the next lets it in. At a stop it is in none.

cdef struct Lane:
    int64_t capacity  # for both directions together
    int64_t inside
    Vehicle* first    # of those that wait at its entrances
    Vehicle* last
    int64_t vertex    # in the search for deadlocks

# A lane in one direction.
cdef struct Arc:
    Lane* lane
    int32_t end
    double travel

cdef struct Lanes:
    int32_t lane_count
    int32_t point_count
    Lane* lanes
    Arc* arcs
    double* next_arcs  # stop * point_count + point: the way on towards a stop; -1 if there is none
    double* points     # of the stops


cdef Lanes* read_lanes(Reader reader, row, int32_t stop_count) except? NULL:
    """The row is (capacities, arcs as (lane, end, travel), next arcs, the stops' points)."""
    if row is None:
        return NULL
    cdef Lanes* floor = <Lanes*>reserve(reader, 1, sizeof(Lanes))
    cdef int32_t i, count
    capacities, arcs, next_arcs, points = row
    floor.lane_count = length(capacities, 1)
    floor.lanes = <Lane*>reserve(reader, floor.lane_count, sizeof(Lane))
    for i, capacity in enumerate(capacities):
        floor.lanes[i].capacity = INT64_MAX if capacity is None else whole(capacity, 1, INT64_MAX)
    floor.next_arcs = numbers(reader, next_arcs, &count)
    floor.point_count = count // stop_count
    for i in range(count):
        require(-1 <= floor.next_arcs[i] < len(arcs), "a way leads along no lane")
    floor.arcs = <Arc*>reserve(reader, length(arcs, 1), sizeof(Arc))
    for i, (lane, end, travel) in enumerate(arcs):
        floor.arcs[i].lane = &floor.lanes[whole(lane, 0, floor.lane_count - 1)]
        floor.arcs[i].end = whole(end, 0, floor.point_count - 1)
        floor.arcs[i].travel = amount(travel)
    floor.points = amounts(reader, points, &count)
    require(count == stop_count, "a stop is not on the floor")
    for i in range(count):
        require(floor.points[i] < floor.point_count, "a stop is not on the floor")
    return floor


cdef void clear_lanes(Lanes* floor) noexcept nogil:
    cdef int32_t i
    for i in range(floor.lane_count):
        floor.lanes[i].inside, floor.lanes[i].first = 0, NULL


cdef bint drive_on(Sim* sim, Fleet* fleet, Vehicle* vehicle) noexcept nogil:
    """Take the next lane, or wait for it. Returns False if the vehicle is at its stop."""
    cdef Lanes* floor = fleet.floor
    if vehicle.point == floor.points[vehicle.place]:
        leave_lane(sim, fleet, swap_lane(vehicle, NULL))
        return False
    cdef double arc = floor.next_arcs[<int64_t>vehicle.place * floor.point_count + vehicle.point]
    if arc < 0:
        abort_run(sim, NOT_A_PLACE, &fleet.node, vehicle.place)
    vehicle.arc = &floor.arcs[<int64_t>arc]
    cdef Lane* lane = vehicle.arc.lane
    if lane.inside < lane.capacity:
        leave_lane(sim, fleet, enter_lane(sim, vehicle))
        return True
    cancel(sim, WORK_ENDS, vehicle.unit.timer)
    vehicle.waits_for_lane, vehicle.since, vehicle.behind = True, sim.now, NULL
    if lane.first == NULL:
        lane.first = vehicle
    else:
        lane.last.behind = vehicle
    lane.last = vehicle
    sim.refused += 1
    level_add(&fleet.held_up, sim.now, 1)
    return True


cdef inline Lane* swap_lane(Vehicle* vehicle, Lane* lane) noexcept nogil:
    vehicle.lane, lane = lane, vehicle.lane
    return lane


cdef Lane* enter_lane(Sim* sim, Vehicle* vehicle) noexcept nogil:
    """Returns the lane that the vehicle comes from, if any."""
    vehicle.arc.lane.inside += 1
    vehicle.point = vehicle.arc.end
    await_leg_end(sim, vehicle, driving_time(vehicle, vehicle.arc.travel), NULL)
    return swap_lane(vehicle, vehicle.arc.lane)


cdef void leave_lane(Sim* sim, Fleet* fleet, Lane* lane) noexcept nogil:
    """The vehicle that has waited longest enters, which may make room in another lane."""
    cdef Vehicle* vehicle
    while lane != NULL:
        lane.inside -= 1
        vehicle = lane.first
        if vehicle == NULL:
            return
        lane.first, vehicle.waits_for_lane = vehicle.behind, False
        sim.refused -= 1
        level_add(&fleet.held_up, sim.now, -1)
        lane = enter_lane(sim, vehicle)


cdef void add_lane_waits(Sim* sim, Fleet* fleet) noexcept nogil:
    """A full lane makes room if any of the vehicles in it can go on."""
    cdef Vehicle* vehicle
    cdef int64_t i
    for i in range(fleet.floor.lane_count):
        if fleet.floor.lanes[i].first != NULL:
            fleet.floor.lanes[i].vertex = add_vertex(sim, &fleet.node, 1)
    for i in range(fleet.size):
        vehicle = &fleet.vehicles[i]
        if vehicle.lane != NULL and vehicle.lane.first != NULL:
            add_wait(
                sim, vehicle.lane.vertex,
                vehicle.arc.lane.vertex if vehicle.waits_for_lane else CAN_MOVE, 1, vehicle.since,
            )
