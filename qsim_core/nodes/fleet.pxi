# The fleet (`agv`): vehicles that carry jobs between places, with travel times from a table.

cdef enum Leg:
    FETCHING
    LOADING
    CARRYING
    UNLOADING

cdef struct Fleet:
    Node node
    Queue queue
    int64_t size
    Unit* vehicles
    int32_t place_count
    int32_t home
    double* travel   # from * place_count + to
    double speed     # distance per tick
    Ordered* idle    # at each place, by number
    Value* pick
    Value* drop
    Value* load
    Value* unload
    Level busy
    double empty_distance
    double loaded_distance
    SampleBuffer trips


cdef int read_fleet(Reader reader, Node* node, dict row) except -1:
    cdef Fleet* fleet = <Fleet*>node
    cdef int32_t count
    fleet.size = whole(row.pop("vehicles"), 1, MOST_UNITS)
    fleet.vehicles = <Unit*>reserve(reader, fleet.size, sizeof(Unit))
    fleet.place_count = whole(len(row["travel"]), 1, 40000)
    fleet.travel = amounts(reader, row.pop("travel"), &count)
    require(count == fleet.place_count * fleet.place_count, "travel times are not a square")
    fleet.idle = <Ordered*>reserve(reader, fleet.place_count, sizeof(Ordered))
    fleet.home, fleet.speed = whole(row.pop("home"), 0, fleet.place_count - 1), row.pop("speed")
    fleet.pick, fleet.drop = number_at(reader, row.pop("pick")), number_at(reader, row.pop("drop"))
    fleet.load = number_at(reader, row.pop("load"))
    fleet.unload = number_at(reader, row.pop("unload"))
    return read_queue(reader, node, row)


cdef void reset_fleet(Sim* sim, Node* node) noexcept nogil:
    cdef Fleet* fleet = <Fleet*>node
    cdef int32_t i
    fleet.busy.value = 0
    for i in range(fleet.place_count):
        ordered_clear(&fleet.idle[i])
    for i in range(fleet.size):
        reset_unit(sim, &fleet.vehicles[i], node, i, end_leg)
        fleet.vehicles[i].place = fleet.home
        stand_idle(fleet, &fleet.vehicles[i])


cdef inline void stand_idle(Fleet* fleet, Unit* vehicle) noexcept nogil:
    vehicle.state, vehicle.job = FREE, NULL
    enlist(&fleet.idle[vehicle.place], &vehicle.by_start, 0, vehicle.index, vehicle)


cdef int32_t place_for(Sim* sim, Fleet* fleet, Value* value, Job* job) noexcept nogil:
    cdef double place = evaluate(sim, value, &fleet.node, job)
    if not 0 <= place < fleet.place_count:
        abort_at(sim, NOT_A_PLACE, &fleet.node, place, value)
    return <int32_t>place


cdef bint fleet_has_room(Sim* sim, Node* node, Job* _) noexcept nogil:
    return node.waiting < node.places or node.present - node.waiting < (<Fleet*>node).size


cdef void enter_fleet(Sim* sim, Node* node, Job* job) noexcept nogil:
    count_in(sim, node, job, node.features)
    join_queue(sim, node, job)
    count_waiting(sim, node, job, 1, node.features)
    assign_vehicle(sim, <Fleet*>node)


cdef void give_up_at_fleet(Sim* sim, Node* node, Job* job, Outcome outcome) noexcept nogil:
    leave_queue(sim, node, job, False, RANKED | RENEGES)
    count_waiting(sim, node, job, -1, node.features)
    let_go(sim, node, job, outcome)
    offer_room(sim, node)


cdef void assign_vehicle(Sim* sim, Fleet* fleet) noexcept nogil:
    """The first job in the queue gets the idle vehicle nearest its pick."""
    cdef Unit* nearest = NULL
    cdef Unit* vehicle
    cdef double span, shortest = INFINITY
    cdef int32_t place, pick
    cdef Job* job
    if fleet.node.waiting and fleet.busy.value < fleet.size:
        job = first_in_queue(sim, &fleet.node, fleet.node.features)
        leave_queue(sim, &fleet.node, job, True, fleet.node.features)
        count_waiting(sim, &fleet.node, job, -1, fleet.node.features)
        pick = place_for(sim, fleet, fleet.pick, job)
        for place in range(fleet.place_count):
            if fleet.idle[place].first == NULL:
                continue
            vehicle = <Unit*>fleet.idle[place].first.item
            span = fleet.travel[place * fleet.place_count + pick]
            if nearest == NULL or span < shortest or (
                span == shortest and vehicle.index < nearest.index
            ):
                nearest, shortest = vehicle, span
        delist(&fleet.idle[nearest.place], &nearest.by_start)
        level_add(&fleet.busy, sim.now, 1)
        observe(sim, &fleet.queue.waits, sim.now - job.entered)
        if fleet.node.features & OBSERVED:
            observe_start(sim, &fleet.node, job)
        nearest.state, nearest.job = WORKING, job
        full(job).start, full(job).unit = sim.now, nearest.index
        fleet.empty_distance += drive(sim, fleet, nearest, pick, FETCHING)
    level_set(&fleet.node.level, sim.now, fleet.node.waiting)


cdef double drive(Sim* sim, Fleet* fleet, Unit* vehicle, int32_t place, Leg leg) noexcept nogil:
    """Set off for a place, and return the distance."""
    cdef double span = fleet.travel[vehicle.place * fleet.place_count + place]
    if isinf(span):
        abort_run(sim, NOT_A_PLACE, &fleet.node, place)
    vehicle.place = place
    start_leg(sim, vehicle, leg, span, NULL)
    return span * fleet.speed


cdef void start_leg(Sim* sim, Unit* vehicle, Leg leg, double span, Value* origin) noexcept nogil:
    vehicle.leg = leg
    set_work_timer(sim, vehicle.timer, after(sim, span, vehicle.node, origin), EARLY)


cdef void end_leg(Sim* sim, void* target, int32_t timer) noexcept nogil:
    cdef Unit* vehicle = <Unit*>target
    cdef Fleet* fleet = <Fleet*>vehicle.node
    cdef Job* job = vehicle.job
    cdef Node* destination
    if vehicle.leg == FETCHING:
        start_leg(sim, vehicle, LOADING, evaluate(sim, fleet.load, &fleet.node, job), fleet.load)
    elif vehicle.leg == LOADING:
        fleet.loaded_distance += drive(
            sim, fleet, vehicle, place_for(sim, fleet, fleet.drop, job), CARRYING
        )
    elif vehicle.leg == CARRYING:
        start_leg(
            sim, vehicle, UNLOADING, evaluate(sim, fleet.unload, &fleet.node, job), fleet.unload
        )
    else:
        cancel(sim, WORK_ENDS, timer)
        if fleet.node.features & OBSERVED:
            observe_end(sim, &fleet.node, job)
        destination = find_destination(sim, &fleet.node, job)
        if destination == NULL:
            vehicle.state = BLOCKED
            await_room(sim, sim.refusal, vehicle)
        else:
            leave_fleet(sim, &fleet.node, vehicle, job, destination)


cdef void leave_fleet(
    Sim* sim, Node* node, Unit* vehicle, Job* job, Node* destination
) noexcept nogil:
    cdef Fleet* fleet = <Fleet*>node
    node.completed += 1
    observe(sim, &fleet.trips, sim.now - full(job).start)
    count_out(sim, node, job, COMPLETED, node.features)
    level_add(&fleet.busy, sim.now, -1)
    stand_idle(fleet, vehicle)
    offer_room(sim, node)
    assign_vehicle(sim, fleet)
    deliver_to(sim, destination, job)


cdef double vehicles_of(Node* node) noexcept nogil:
    return (<Fleet*>node).size


cdef double all_vehicles(Sim* sim, Node* node, Job* _) noexcept nogil:
    return (<Fleet*>node).size


cdef double busy_vehicles(Sim* sim, Node* node, Job* _) noexcept nogil:
    return (<Fleet*>node).busy.value


cdef double idle_vehicles(Sim* sim, Node* node, Job* _) noexcept nogil:
    return (<Fleet*>node).size - (<Fleet*>node).busy.value


cdef double fleet_utilization(Sim* sim, void* fleet) noexcept nogil:
    return as_share(level_average(sim, &(<Fleet*>fleet).busy) / (<Fleet*>fleet).size)


cdef bint is_fleet_saturated(Sim* sim, Node* node) noexcept nogil:
    return node.waiting and fleet_utilization(sim, node) >= SATURATED_SHARE


cdef void add_fleet_waits(Sim* sim, Node* node) noexcept nogil:
    cdef Fleet* fleet = <Fleet*>node
    cdef int64_t i
    for i in range(fleet.size):
        if fleet.vehicles[i].state != BLOCKED or (node.waiting and node.features & RENEGES):
            add_wait(sim, node.index, CAN_MOVE, 1, 0)
            return


cdef Fleet a_fleet
cdef NodeType* FLEET = node_type("agv", &a_fleet, sizeof(Fleet), FULL_JOBS)
FLEET.has_queue, FLEET.read, FLEET.reset = True, read_fleet, reset_fleet
FLEET.has_room, FLEET.enter, FLEET.leave = fleet_has_room, enter_fleet, leave_fleet
FLEET.give_up, FLEET.parallel_units = give_up_at_fleet, vehicles_of
FLEET.is_overloaded = is_fleet_saturated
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
state(FLEET, "up", all_vehicles)
state(FLEET, "units", all_vehicles)
tally(FLEET, "wait", &a_fleet.queue.waits)
tally(FLEET, "trip", &a_fleet.trips)
