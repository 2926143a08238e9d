# A vehicle's trip: it fetches a job, loads it, carries it and unloads it.

cdef void assign_vehicles(Sim* sim, Node* node) noexcept nogil:
    """The first job in the queue gets the idle vehicle nearest its pick."""
    cdef Fleet* fleet = <Fleet*>node
    cdef Vehicle* vehicle
    cdef int32_t pick
    cdef Job* job
    while node.waiting and fleet.idle_count:
        job = first_in_queue(sim, node, node.features)
        leave_queue(sim, node, job, True, node.features)
        count_waiting(sim, node, job, -1, node.features)
        pick = full(job).trip.pick if is_on_trip(job) else place_for(sim, fleet, fleet.pick, job)
        vehicle = nearest_vehicle(fleet, pick)
        end_idleness(fleet, vehicle, WORKING)
        level_add(&fleet.busy, sim.now, 1)
        observe(sim, &fleet.queue.waits, sim.now - job.entered)
        if node.features & OBSERVED:
            observe_start(sim, node, job)
        vehicle.unit.job, full(job).start, full(job).unit = job, sim.now, vehicle.unit.index
        if node.features & BREAKS:
            start_wearing(sim, &vehicle.unit, INFINITY)
        fleet.empty_distance += drive(sim, fleet, vehicle, pick, FETCHING, fleet.empty_speed)
    level_set(&node.level, sim.now, node.waiting)


cdef inline Vehicle* nearest_vehicle(Fleet* fleet, int32_t pick) noexcept nogil:
    cdef Vehicle* nearest = NULL
    cdef Vehicle* vehicle
    cdef double span, shortest = INFINITY
    cdef int32_t place
    for place in range(fleet.place_count):
        if fleet.idle[place].first == NULL:
            continue
        vehicle = <Vehicle*>fleet.idle[place].first.item
        span = fleet.travel[place * fleet.place_count + pick]
        if nearest == NULL or span < shortest or (
            span == shortest and vehicle.unit.index < nearest.unit.index
        ):
            nearest, shortest = vehicle, span
    return nearest


cdef double drive(
    Sim* sim, Fleet* fleet, Vehicle* vehicle, int32_t place, Leg leg, Value* speed
) noexcept nogil:
    """Set off for a place, and return the distance."""
    cdef double span = fleet.travel[vehicle.place * fleet.place_count + place]
    if isinf(span):
        abort_run(sim, NOT_A_PLACE, &fleet.node, place)
    vehicle.pace = 1 if speed == NULL else draw_pace(sim, fleet, speed, vehicle.unit.job)
    if fleet.floor != NULL:
        vehicle.point = <int32_t>fleet.floor.points[vehicle.place]
    vehicle.place, vehicle.leg = place, leg
    if fleet.floor == NULL or not drive_on(sim, fleet, vehicle):
        await_leg_end(sim, vehicle, driving_time(vehicle, span), NULL)
    return span * fleet.speed


cdef double draw_pace(Sim* sim, Fleet* fleet, Value* speed, Job* job) noexcept nogil:
    cdef double found = evaluate_number(sim, speed, &fleet.node, job)
    cdef double pace = fleet.speed * sim.ticks_per_unit / found
    if not 0 < pace < INFINITY:
        abort_at(sim, NOT_A_SPEED, &fleet.node, found, speed)
    return pace


cdef inline double driving_time(const Vehicle* vehicle, double travel) noexcept nogil:
    return travel if vehicle.pace == 1 else whole_if_near(travel * vehicle.pace)


cdef void await_leg_end(Sim* sim, Vehicle* vehicle, double span, Value* origin) noexcept nogil:
    set_work_timer(sim, vehicle.unit.timer, after(sim, span, vehicle.unit.node, origin), EARLY)


cdef inline void handle(Sim* sim, Vehicle* vehicle, Leg leg, Value* time) noexcept nogil:
    vehicle.leg = leg
    await_leg_end(sim, vehicle, evaluate(sim, time, vehicle.unit.node, vehicle.unit.job), time)


cdef void end_leg(Sim* sim, void* target, int32_t timer) noexcept nogil:
    cdef Vehicle* vehicle = <Vehicle*>target
    cdef Fleet* fleet = <Fleet*>vehicle.unit.node
    cdef Job* job = vehicle.unit.job
    cdef int32_t drop
    if vehicle.lane != NULL and drive_on(sim, fleet, vehicle):
        return
    if vehicle.leg == FETCHING:
        handle(sim, vehicle, LOADING, fleet.load)
    elif vehicle.leg == LOADING:
        if is_on_trip(job):
            drop = drop_of(sim, &fleet.node, job)
        else:
            drop = place_for(sim, fleet, fleet.drop, job)
        fleet.loaded_distance += drive(sim, fleet, vehicle, drop, CARRYING, fleet.loaded_speed)
    elif vehicle.leg == CARRYING:
        handle(sim, vehicle, UNLOADING, fleet.unload)
    else:
        cancel(sim, WORK_ENDS, timer)
        hand_over(sim, &fleet.node, &vehicle.unit, job)


cdef inline void hand_over(Sim* sim, Node* node, Unit* unit, Job* job) noexcept nogil:
    if node.features & BREAKS:
        stop_wearing(sim, unit)
    if node.features & OBSERVED:
        observe_end(sim, node, job)
    cdef Node* destination = end_trip(sim, node, job)
    if destination == NULL:
        unit.state = BLOCKED
        await_room(sim, sim.refusal, unit)
    else:
        leave_fleet(sim, node, unit, job, destination)
