# A fleet of vehicles between places whose travel times are a table.

cdef enum Leg:
    FETCHING
    LOADING
    CARRYING
    UNLOADING

cdef struct Fleet:
    Node node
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
    JobList line
    Level busy
    double empty_distance
    double loaded_distance
    Intake waits
    Intake trips


cdef void reset_fleet(Sim* sim, Fleet* fleet) noexcept nogil:
    cdef int32_t i
    fleet.line.first, fleet.busy.value = NULL, 0
    for i in range(fleet.place_count):
        ordered_clear(&fleet.idle[i])
    for i in range(fleet.size):
        reset_unit(sim, &fleet.vehicles[i], &fleet.node, i, LEG_ENDS)
        fleet.vehicles[i].place = fleet.home
        stand_idle(fleet, &fleet.vehicles[i])


cdef inline void stand_idle(Fleet* fleet, Unit* vehicle) noexcept nogil:
    vehicle.state, vehicle.job = FREE, NULL
    enlist(&fleet.idle[vehicle.place], &vehicle.by_start, 0, vehicle.index, vehicle)


cdef int32_t place_for(Sim* sim, Fleet* fleet, Value* value, Job* job) noexcept nogil:
    cdef double place = evaluate(sim, value, &fleet.node, job)
    if not 0 <= place < fleet.place_count:
        fail_in(sim, NOT_A_PLACE, &fleet.node, place, value)
    return <int32_t>place


cdef void enter_fleet(Sim* sim, Fleet* fleet, Job* job) noexcept nogil:
    count_in(sim, &fleet.node, job, fleet.node.features)
    count_waiting(sim, &fleet.node, job, 1, fleet.node.features)
    append(&fleet.line, job)
    assign_vehicle(sim, fleet)


cdef void assign_vehicle(Sim* sim, Fleet* fleet) noexcept nogil:
    """The oldest job gets the idle vehicle nearest its pick."""
    cdef Unit* nearest = NULL
    cdef Unit* vehicle
    cdef double span, shortest = INFINITY
    cdef int32_t place, pick
    cdef Job* job
    if fleet.line.first != NULL and fleet.busy.value < fleet.size:
        job = pop_first(&fleet.line)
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
        observe(sim, &fleet.waits, sim.now - job.entered)
        if fleet.node.features & WATCHED:
            watch_start(sim, &fleet.node, job)
        nearest.state, nearest.job, job.start, job.unit = WORKING, job, sim.now, nearest.index
        fleet.empty_distance += drive(sim, fleet, nearest, pick, FETCHING)
    level_set(&fleet.node.level, sim.now, fleet.node.waiting)


cdef double drive(Sim* sim, Fleet* fleet, Unit* vehicle, int32_t place, Leg leg) noexcept nogil:
    """Returns the distance."""
    cdef double span = fleet.travel[vehicle.place * fleet.place_count + place]
    if isinf(span):
        fail(sim, NOT_A_PLACE, &fleet.node, place)
    vehicle.place = place
    start_leg(sim, vehicle, leg, span, NULL)
    return span * fleet.speed


cdef void start_leg(Sim* sim, Unit* vehicle, Leg leg, double span, Value* origin) noexcept nogil:
    vehicle.leg = leg
    set_work_timer(sim, vehicle.timer, after(sim, span, vehicle.node, origin), WORK_END)


cdef void end_leg(Sim* sim, Unit* vehicle) noexcept nogil:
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
        cancel(sim, WORK_ENDS, vehicle.timer)
        if fleet.node.features & WATCHED:
            watch_end(sim, &fleet.node, job)
        destination = place(sim, &fleet.node, job)
        if destination == NULL:
            vehicle.state = BLOCKED
            await_room(sim, vehicle)
        else:
            depart(sim, &fleet.node, vehicle, job, destination)


cdef void hand_over(Sim* sim, Fleet* fleet, Unit* vehicle) noexcept nogil:
    fleet.node.completed += 1
    observe(sim, &fleet.trips, sim.now - vehicle.job.start)
    count_out(sim, &fleet.node, vehicle.job, COMPLETED, fleet.node.features)
    level_add(&fleet.busy, sim.now, -1)
    stand_idle(fleet, vehicle)
    offer_room(sim, &fleet.node)
    assign_vehicle(sim, fleet)
