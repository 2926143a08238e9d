# The belt with stations, at which items get on and off. It may be a loop.
#
# Lengths are the ticks that the belt takes to move that far. An item's position is that of its
# front, and its pitch lies behind that. Positions are worked out only when the belt is woken, and
# one alarm wakes it for whatever comes next: an item at its station, or a gap for one that waits.

cdef enum ItemState:
    RIDING
    AT_STATION  # and has not yet tried to get off
    REFUSED

cdef struct Item:
    Item* next      # the one behind it
    Job* job
    ItemState state
    double origin   # the belt's time, less the item's position
    double goal     # where it gets off
    double reach    # how far it can get before it closes up on a refused item
    double pitch

cdef struct Platform:
    double position
    JobList waiting

cdef struct StationBelt:
    Conveyor belt        # the node's `places` are those to wait in
    bint is_loop
    int32_t platform_count
    Platform* platforms  # by position; the first and the last are the ends of the belt
    Item* items
    Pool item_pool
    double alarm
    int32_t idle_timer   # takes the place of the drive's while a loop only goes round
    double changed_at    # the belt's time when an item last got on or off
    int64_t recirculated
    Level queue
    SampleBuffer waits


cdef int read_station_belt(Reader reader, Node* node, dict row) except -1:
    cdef StationBelt* line = <StationBelt*>node
    cdef double* positions = instants(reader, row.pop("stations"), &line.platform_count)
    cdef int32_t i
    read_belt(reader, node, row)
    require(line.platform_count >= 2, "a belt has no ends")
    require(positions[line.platform_count - 1] <= line.belt.transit, "a station is off the belt")
    line.platforms = <Platform*>reserve(reader, line.platform_count, sizeof(Platform))
    for i in range(line.platform_count):
        line.platforms[i].position = positions[i]
    line.is_loop, line.item_pool = row.pop("loop", False), new_pool(sizeof(Item))
    read_stops(reader, node, row, line.platform_count)
    return read_places(reader, node, row)


cdef void reset_station_belt(Sim* sim, Node* node) noexcept nogil:
    cdef StationBelt* line = <StationBelt*>node
    cdef int32_t i
    reset_belt(sim, &line.belt, ring_alarm)
    pool_rewind(&line.item_pool)
    line.items, line.alarm, line.changed_at, line.queue.value = NULL, INFINITY, 0, 0
    line.idle_timer = new_timer(sim, EDGES, ring_idle_alarm, line)
    for i in range(line.platform_count):
        line.platforms[i].waiting.first = NULL


cdef inline Platform* platform_for(StationBelt* line, Job* job) noexcept nogil:
    return &line.platforms[full(job).trip.pick if is_on_trip(job) else 0]


cdef bint station_has_room(Sim* sim, Node* node, Job* job) noexcept nogil:
    """A job that is routed to the belt itself has no place to wait. For one that is refused, the
    alarm is set to when its gap may come."""
    cdef StationBelt* line = <StationBelt*>node
    if job == NULL or (is_on_trip(job) and node.waiting < node.places):
        return True
    cdef Platform* platform = platform_for(line, job)
    if platform.waiting.first != NULL or not line.belt.running:
        return False
    close_up(sim, line)
    cdef double wait = time_to_gap(sim, line, platform.position, full(job).rank)
    if wait > 0:
        set_alarm(sim, line, wait)
    return wait == 0


cdef void enter_station_belt(Sim* sim, Node* node, Job* job) noexcept nogil:
    cdef StationBelt* line = <StationBelt*>node
    cdef Platform* platform = platform_for(line, job)
    count_in(sim, node, job, node.features)
    count_waiting(sim, node, job, 1, node.features)
    append(&platform.waiting, job)
    if platform.waiting.first == job:
        close_up(sim, line)
        load_at(sim, line, platform)
    level_set(&line.queue, sim.now, node.waiting)
    wake_to_move(sim, node)


cdef void load_at(Sim* sim, StationBelt* line, Platform* platform) noexcept nogil:
    """The first job at a station gets on, if there is a gap."""
    cdef Node* node = &line.belt.node
    cdef Job* job = platform.waiting.first
    if not line.belt.running or time_to_gap(sim, line, platform.position, full(job).rank) > 0:
        return
    pop_first(&platform.waiting)
    count_waiting(sim, node, job, -1, node.features)
    level_set(&line.queue, sim.now, node.waiting)
    observe(sim, &line.waits, sim.now - job.entered)
    if node.features & OBSERVED:
        observe_start(sim, node, job)
    put_on(sim, line, job, platform.position, goal_for(sim, line, job, platform.position))
    level_add(&node.level, sim.now, 1)
    wear_belt(sim, &line.belt)


cdef double goal_for(Sim* sim, StationBelt* line, Job* job, double start) noexcept nogil:
    if not is_on_trip(job):
        return line.belt.transit
    cdef double goal = line.platforms[drop_of(sim, &line.belt.node, job)].position
    if goal < start and not line.is_loop:
        abort_run(sim, NOT_A_PLACE, &line.belt.node, 0)
    return goal if goal >= start else goal + line.belt.transit


cdef bint unload_and_load(Sim* sim, Node* node) noexcept nogil:
    """Let an item off. Once none is left to try, let jobs on, from the start of the belt on."""
    cdef StationBelt* line = <StationBelt*>node
    cdef Item* item = line.items
    cdef int32_t i
    close_up(sim, line)
    while item != NULL:
        if item.state == AT_STATION and try_to_unload(sim, line, item):
            return True
        item = item.next
    close_up(sim, line)
    for i in range(line.platform_count if node.waiting else 0):
        if line.platforms[i].waiting.first != NULL:
            load_at(sim, line, &line.platforms[i])
    reset_alarm(sim, line)
    return False


cdef bint try_to_unload(Sim* sim, StationBelt* line, Item* item) noexcept nogil:
    """Returns whether anything has changed, other than that the item goes round again."""
    cdef Node* node = &line.belt.node
    cdef Trip trip = full(item.job).trip
    cdef Node* destination = end_trip(sim, node, item.job)
    full(item.job).end = sim.now
    if destination != NULL:
        node.type.leave(sim, node, NULL, item.job, destination)
    elif line.is_loop:
        close_move(sim, sim.refusal)
        full(item.job).trip, full(item.job).end = trip, NAN
        item.state, item.origin = RIDING, item.origin + line.belt.transit
        line.recirculated += 1
        return False
    else:
        item.state = REFUSED
        await_room(sim, sim.refusal, NULL)
        line.belt.halted += not line.belt.accumulates
        drive_station_belt(sim, &line.belt.drive)
    return True


cdef void leave_station_belt(
    Sim* sim, Node* node, Unit* _, Job* job, Node* destination
) noexcept nogil:
    cdef StationBelt* line = <StationBelt*>node
    close_up(sim, line)
    if take_off(sim, line, job) == REFUSED:
        line.belt.halted -= not line.belt.accumulates
        wake_to_move(sim, node)
    let_go(sim, node, job, COMPLETED)
    node.completed += 1
    drive_station_belt(sim, &line.belt.drive)
    if node.features & BREAKS:
        end_job(sim, &line.belt.drive)
    deliver_to(sim, destination, job)


cdef void drive_station_belt(Sim* sim, Unit* drive) noexcept nogil:
    """The alarm is set anew when the belt is next woken, which is in this instant."""
    switch_belt(sim, <Conveyor*>drive.node)
    wear_belt(sim, <Conveyor*>drive.node)


cdef void add_station_belt_waits(Sim* sim, Node* node) noexcept nogil:
    """A belt on which nothing can move waits for any refused item to be taken, and a full loop
    for room at any of its items' destinations."""
    cdef StationBelt* line = <StationBelt*>node
    cdef Item* item = line.items
    cdef Node* destination
    cdef Unit* drive = &line.belt.drive
    cdef bint has_way
    if drive.failed or not line.belt.on_duty:
        add_wait(sim, node.index, repair_vertex(drive), 1, drive.wear.failed_at)
    elif not line.is_loop:
        add_wait(sim, node.index, exit_vertex(sim, node) if isinf(line.alarm) else CAN_MOVE, 1, 0)
    elif not is_jammed(sim, line):
        add_wait(sim, node.index, CAN_MOVE, 1, 0)
    else:
        while item != NULL:
            destination = destination_of(sim, item.job)
            has_way = destination == NULL or may_take_any(sim, destination)
            add_wait(
                sim, node.index, CAN_MOVE if has_way else destination.index, 1, full(item.job).start
            )
            item = item.next


cdef inline bint may_take_any(Sim* sim, Node* node) noexcept nogil:
    return node.features & (PASSABLE | GUARDED) or takes_jobs_now(sim, node) or (
        node.type.has_queue and queue_of(node).balk_chance != NULL
    )


cdef bint is_jammed(Sim* sim, StationBelt* line) noexcept nogil:
    """Whether a loop refuses jobs, and has no gap for any that is next to get on."""
    cdef Hop* hop = line.belt.node.first_refused
    cdef double pitch = INFINITY
    cdef int32_t i
    while hop != NULL:
        pitch, hop = min(pitch, full(hop.job).rank), hop.later
    if isinf(pitch) or line.items == NULL:
        return False
    for i in range(line.platform_count):
        if line.platforms[i].waiting.first != NULL:
            pitch = min(pitch, full(line.platforms[i].waiting.first).rank)
    return not has_gap_anywhere(sim, line, pitch)


cdef StationBelt a_station_belt
cdef NodeType* STATION_BELT = belt_type(
    "station_belt", &a_station_belt.belt, sizeof(StationBelt), ROOM_DEPENDS_ON_JOB | LOOKS_AHEAD
)
STATION_BELT.is_carrier, STATION_BELT.start_work = True, wake_to_move
STATION_BELT.read, STATION_BELT.reset = read_station_belt, reset_station_belt
STATION_BELT.has_room, STATION_BELT.enter = station_has_room, enter_station_belt
STATION_BELT.send_next, STATION_BELT.leave = unload_and_load, leave_station_belt
STATION_BELT.failure_changed = drive_station_belt
STATION_BELT.add_waits, STATION_BELT.job_waits_on = add_station_belt_waits, room_vertex
counter(STATION_BELT, "recirculated", &a_station_belt.recirculated)
cleared_level(STATION_BELT, &a_station_belt.queue)
level_figures(STATION_BELT, "queue", &a_station_belt.queue)
tally(STATION_BELT, "wait", &a_station_belt.waits)
