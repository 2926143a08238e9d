# The fleet (`agv`): vehicles that carry jobs between places, with travel times from a table.

cdef enum Leg:
    FETCHING
    LOADING
    CARRYING
    UNLOADING

cdef struct Vehicle:
    Unit unit         # FREE while it is idle and may start
    int32_t place     # the stop where it is, or is bound
    Leg leg
    double pace       # the time of this leg, over that in the table
    bint is_down
    # On a floor with lanes
    int32_t point     # where it is, or is bound
    Lane* lane        # that it is in
    Arc* arc          # that it drives, or waits for
    bint waits_for_lane
    double since
    Vehicle* behind

cdef struct Fleet:
    Node node
    Queue queue
    int64_t size
    Vehicle* vehicles
    int32_t place_count
    int32_t home
    double* travel   # from * place_count + to
    double speed     # distance per tick, in that table
    Value* loaded_speed  # in the model's units; NULL if it is that of the table
    Value* empty_speed
    Lanes* floor     # if some lane has a capacity
    Ordered* idle    # at each place, by number
    int64_t idle_count
    bint on_duty
    Breakdown breakdown
    Value* pick
    Value* drop
    Value* load
    Value* unload
    Level busy
    Level held_up    # vehicles that wait for a lane
    Level down       # vehicles without a job that are off duty or stopped
    double empty_distance
    double loaded_distance
    SampleBuffer trips


cdef int read_fleet(Reader reader, Node* node, dict row) except -1:
    cdef Fleet* fleet = <Fleet*>node
    cdef int32_t count
    fleet.size = whole(row.pop("vehicles"), 1, MOST_UNITS)
    fleet.vehicles = <Vehicle*>reserve(reader, fleet.size, sizeof(Vehicle))
    fleet.place_count = whole(len(row["travel"]), 1, 40000)
    fleet.travel = amounts(reader, row.pop("travel"), &count)
    require(count == fleet.place_count * fleet.place_count, "travel times are not a square")
    fleet.idle = <Ordered*>reserve(reader, fleet.place_count, sizeof(Ordered))
    fleet.home, fleet.speed = whole(row.pop("home"), 0, fleet.place_count - 1), row.pop("speed")
    fleet.pick, fleet.drop = number_at(reader, row.pop("pick")), number_at(reader, row.pop("drop"))
    fleet.load = number_at(reader, row.pop("load"))
    fleet.unload = number_at(reader, row.pop("unload"))
    fleet.loaded_speed = number_if_any(reader, row.pop("loaded_speed", None))
    fleet.empty_speed = number_if_any(reader, row.pop("empty_speed", None))
    fleet.floor = read_lanes(reader, row.pop("lanes", None), fleet.place_count)
    read_stops(reader, node, row, fleet.place_count)
    read_fleet_duty(reader, fleet, row)
    return read_queue(reader, node, row)


cdef void reset_fleet(Sim* sim, Node* node) noexcept nogil:
    cdef Fleet* fleet = <Fleet*>node
    cdef Vehicle* vehicle
    cdef int32_t i
    fleet.busy.value = fleet.held_up.value = fleet.idle_count = 0
    if fleet.floor != NULL:
        clear_lanes(fleet.floor)
    for i in range(fleet.place_count):
        ordered_clear(&fleet.idle[i])
    for i in range(fleet.size):
        vehicle = &fleet.vehicles[i]
        reset_unit(sim, &vehicle.unit, node, i, end_leg)
        vehicle.place, vehicle.is_down = fleet.home, False
        vehicle.lane, vehicle.waits_for_lane = NULL, False
        stand_idle(fleet, vehicle)
    reset_fleet_duty(sim, fleet)


cdef inline void stand_idle(Fleet* fleet, Vehicle* vehicle) noexcept nogil:
    vehicle.unit.state = FREE
    enlist(&fleet.idle[vehicle.place], &vehicle.unit.by_start, 0, vehicle.unit.index, vehicle)
    fleet.idle_count += 1


cdef inline void end_idleness(Fleet* fleet, Vehicle* vehicle, UnitState state) noexcept nogil:
    vehicle.unit.state = state
    delist(&fleet.idle[vehicle.place], &vehicle.unit.by_start)
    fleet.idle_count -= 1


cdef int32_t place_for(Sim* sim, Fleet* fleet, Value* value, Job* job) noexcept nogil:
    cdef double place = evaluate(sim, value, &fleet.node, job)
    if not 0 <= place < fleet.place_count:
        abort_at(sim, NOT_A_PLACE, &fleet.node, place, value)
    return <int32_t>place


cdef bint fleet_has_room(Sim* sim, Node* node, Job* _) noexcept nogil:
    return node.waiting < node.places or (<Fleet*>node).idle_count > 0


cdef void enter_fleet(Sim* sim, Node* node, Job* job) noexcept nogil:
    count_in(sim, node, job, node.features)
    join_queue(sim, node, job)
    count_waiting(sim, node, job, 1, node.features)
    assign_vehicles(sim, node)


cdef void give_up_at_fleet(Sim* sim, Node* node, Job* job, Outcome outcome) noexcept nogil:
    leave_queue(sim, node, job, False, RANKED | RENEGES)
    full(job).trip.destination = NO_TRIP
    count_waiting(sim, node, job, -1, node.features)
    let_go(sim, node, job, outcome)
    offer_room(sim, node)


cdef void leave_fleet(
    Sim* sim, Node* node, Unit* unit, Job* job, Node* destination
) noexcept nogil:
    cdef Fleet* fleet = <Fleet*>node
    node.completed += 1
    observe(sim, &fleet.trips, sim.now - full(job).start)
    count_out(sim, node, job, COMPLETED, node.features)
    level_add(&fleet.busy, sim.now, -1)
    unit.job, unit.state = NULL, WORKING
    park(sim, fleet, <Vehicle*>unit)
    offer_room(sim, node)
    assign_vehicles(sim, node)
    deliver_to(sim, destination, job)


cdef double vehicles_of(Node* node) noexcept nogil:
    return (<Fleet*>node).size


cdef double all_vehicles(Sim* sim, Node* node, Job* _) noexcept nogil:
    return (<Fleet*>node).size


cdef double busy_vehicles(Sim* sim, Node* node, Job* _) noexcept nogil:
    return (<Fleet*>node).busy.value


cdef double idle_vehicles(Sim* sim, Node* node, Job* _) noexcept nogil:
    return (<Fleet*>node).idle_count


cdef double fleet_utilization(Sim* sim, void* fleet) noexcept nogil:
    return share_of(sim, <Fleet*>fleet, &(<Fleet*>fleet).busy)


cdef double fleet_held_up(Sim* sim, void* fleet) noexcept nogil:
    return share_of(sim, <Fleet*>fleet, &(<Fleet*>fleet).held_up)


cdef double share_of(Sim* sim, Fleet* fleet, Level* vehicles) noexcept nogil:
    return as_share(level_average(sim, vehicles) / fleet.size)


cdef bint is_fleet_saturated(Sim* sim, Node* node) noexcept nogil:
    cdef double up = 1 - fleet_down(sim, node)
    return node.waiting and up > 0 and fleet_utilization(sim, node) >= SATURATED_SHARE * up


cdef void add_fleet_waits(Sim* sim, Node* node) noexcept nogil:
    cdef Fleet* fleet = <Fleet*>node
    cdef Vehicle* vehicle
    cdef int64_t i
    if fleet.floor != NULL:
        add_lane_waits(sim, fleet)
    if node.waiting and node.features & RENEGES:
        add_wait(sim, node.index, CAN_MOVE, 1, 0)
    for i in range(fleet.size):
        vehicle = &fleet.vehicles[i]
        if vehicle.waits_for_lane:
            add_wait(sim, node.index, vehicle.arc.lane.vertex, 1, vehicle.since)
        elif vehicle.unit.failed:
            add_wait(sim, node.index, repair_vertex(&vehicle.unit), 1, vehicle.unit.wear.failed_at)
        elif vehicle.unit.state != BLOCKED:
            add_wait(sim, node.index, CAN_MOVE, 1, 0)


cdef void note_fleet_states(Sim* sim, Node* node) noexcept nogil:
    cdef Vehicle* vehicles = (<Fleet*>node).vehicles
    cdef int64_t i
    for i in range(min((<Fleet*>node).size, FOLLOWED_UNITS)):
        note_unit(sim, &vehicles[i].unit, activity_of(&vehicles[i].unit, vehicles[i].is_down), 0)


cdef Fleet a_fleet
cdef NodeType* FLEET = node_type("agv", &a_fleet, sizeof(Fleet), FULL_JOBS)
FLEET.has_queue, FLEET.read, FLEET.reset = True, read_fleet, reset_fleet
FLEET.has_room, FLEET.enter, FLEET.leave = fleet_has_room, enter_fleet, leave_fleet
FLEET.give_up, FLEET.parallel_units = give_up_at_fleet, vehicles_of
FLEET.is_carrier, FLEET.is_overloaded, FLEET.is_up = True, is_fleet_saturated, is_fleet_up
FLEET.set_available, FLEET.failure_changed = set_fleet_on_duty, vehicle_fails_or_recovers
FLEET.start_work = assign_vehicles
FLEET.note_states = note_fleet_states
FLEET.add_waits, FLEET.job_waits_on = add_fleet_waits, room_vertex
cleared_level(FLEET, &a_fleet.busy)
figure(FLEET, "trips", "count", read_count, &a_fleet.node.completed)
figure(FLEET, "utilization", "share", fleet_utilization, &a_fleet)
total(FLEET, "empty_distance", "distance", &a_fleet.empty_distance)
total(FLEET, "loaded_distance", "distance", &a_fleet.loaded_distance)
level_figures(FLEET, "queue", &a_fleet.node.level)
counter(FLEET, "reneged", &a_fleet.queue.reneged)
state(FLEET, "busy", busy_vehicles)
state(FLEET, "idle", idle_vehicles)
state(FLEET, "up", vehicles_up)
state(FLEET, "units", all_vehicles)
tally(FLEET, "wait", &a_fleet.queue.waits)
tally(FLEET, "trip", &a_fleet.trips)
cleared_level(FLEET, &a_fleet.held_up)
cleared_level(FLEET, &a_fleet.down)
figure(FLEET, "held_up", "share", fleet_held_up, &a_fleet)
figure(FLEET, "down", "share", fleet_down, &a_fleet)
figure(FLEET, "failed", "share", fleet_failed, &a_fleet)
figure(FLEET, "maintenance", "share", fleet_maintenance, &a_fleet)
figure(FLEET, "off_duty", "share", fleet_off_duty, &a_fleet)
counter(FLEET, "failures", &a_fleet.breakdown.failures)
tally(FLEET, "repair", &a_fleet.breakdown.repairs)
