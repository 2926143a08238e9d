# The conveyor, on which items accumulate. It has a clock of its own, which stops with the belt.

cdef struct Conveyor:
    Node node            # `places` are its slots
    double transit
    double headway
    double max_rate
    JobList items        # each `due` at the end; the first is taken off the list when it is there
    bint first_at_end
    bint in_headway      # the entrance is closed until a timer opens it, first to refused jobs
    bint on_duty
    bint running
    bint wearing
    double lag           # of the belt's clock behind the model's, while it runs
    double stopped_at    # on the belt's clock
    double next_entry
    double next_exit
    int32_t entry_timer
    Unit drive           # its timer brings the first item to the end
    Breakdown breakdown


cdef int read_conveyor(Reader reader, Node* node, dict row) except -1:
    cdef Conveyor* belt = <Conveyor*>node
    node.places = whole(row.pop("slots"), 0, INT64_MAX)
    belt.transit, belt.headway = amount(row.pop("transit")), amount(row.pop("headway"))
    belt.max_rate = row.pop("max_rate")
    node.timetable = read_timetable(reader, row.pop("shifts", None), 0, 1)
    return read_breakdown(reader, node, &belt.breakdown, row, 1)


cdef void reset_conveyor(Sim* sim, Node* node) noexcept nogil:
    cdef Conveyor* belt = <Conveyor*>node
    belt.items.first, belt.first_at_end, belt.in_headway, belt.wearing = NULL, False, False, False
    belt.lag = belt.stopped_at = belt.next_entry = belt.next_exit = 0
    belt.on_duty = belt.running = available_at_start(sim, node, 1) > 0
    belt.entry_timer = new_timer(sim, WORK_ENDS, end_headway, belt)
    reset_unit(sim, &belt.drive, node, 0, item_arrives)
    if node.features & BREAKS:
        start_ageing(sim, &belt.drive, &belt.breakdown)


cdef inline double belt_time(Sim* sim, const Conveyor* belt) noexcept nogil:
    return sim.now - belt.lag if belt.running else belt.stopped_at


cdef bint belt_has_room(Sim* sim, Node* node, Job* _) noexcept nogil:
    cdef Conveyor* belt = <Conveyor*>node
    return belt.running and not belt.in_headway and belt.node.present < belt.node.places


cdef void await_belt_time(Sim* sim, Conveyor* belt, int32_t timer, double time) noexcept nogil:
    if belt.running:
        set_work_timer(sim, timer, max(time + belt.lag, sim.now), EARLY)


cdef void await_first_item(Sim* sim, Conveyor* belt) noexcept nogil:
    cdef double due
    if belt.items.first != NULL and not belt.first_at_end:
        due = max(full(belt.items.first).due, belt.next_exit)
        await_belt_time(sim, belt, belt.drive.timer, due)


cdef void enter_conveyor(Sim* sim, Node* node, Job* job) noexcept nogil:
    cdef Conveyor* belt = <Conveyor*>node
    take_in(sim, &belt.node, job)
    full(job).start, full(job).due = sim.now, belt_time(sim, belt) + belt.transit
    belt.next_entry, belt.in_headway = belt_time(sim, belt) + belt.headway, True
    if sim.now + belt.headway == sim.now:
        abort_run(sim, LOST_TO_ROUNDING, &belt.node, belt.headway)
    await_belt_time(sim, belt, belt.entry_timer, belt.next_entry)
    append(&belt.items, job)
    if belt.items.first == job:
        await_first_item(sim, belt)
    wear_belt(sim, belt)


cdef void end_headway(Sim* sim, void* target, int32_t timer) noexcept nogil:
    cdef Conveyor* belt = <Conveyor*>target
    cancel(sim, WORK_ENDS, timer)
    belt.in_headway = False
    offer_room(sim, &belt.node)


cdef void item_arrives(Sim* sim, void* drive, int32_t timer) noexcept nogil:
    cdef Conveyor* belt = <Conveyor*>(<Unit*>drive).node
    cdef Job* job = pop_first(&belt.items)
    cancel(sim, WORK_ENDS, timer)
    belt.first_at_end, full(job).end = True, sim.now
    send_out(sim, &belt.node, job)


cdef void leave_conveyor(Sim* sim, Node* node, Unit* _, Job* job, Node* destination) noexcept nogil:
    cdef Conveyor* belt = <Conveyor*>node
    let_go(sim, node, job, COMPLETED)
    node.completed += 1
    belt.first_at_end, belt.next_exit = False, belt_time(sim, belt) + belt.headway
    await_first_item(sim, belt)
    wear_belt(sim, belt)
    deliver_to(sim, destination, job)


cdef void set_belt_on_duty(Sim* sim, Node* node, int64_t amount) noexcept nogil:
    (<Conveyor*>node).on_duty = amount > 0
    drive_belt(sim, &(<Conveyor*>node).drive)


cdef inline void cancel_unless_due(Sim* sim, int32_t timer) noexcept nogil:
    if time_of(sim, WORK_ENDS, timer) > sim.now:
        cancel(sim, WORK_ENDS, timer)


cdef void drive_belt(Sim* sim, Unit* drive) noexcept nogil:
    """Start or stop the belt, as its shift and its drive now allow."""
    cdef Conveyor* belt = <Conveyor*>drive.node
    if belt.running == (belt.on_duty and not belt.drive.failed):
        return
    if belt.running:
        belt.stopped_at, belt.running = belt_time(sim, belt), False
        cancel_unless_due(sim, belt.entry_timer)
        cancel_unless_due(sim, belt.drive.timer)
    else:
        belt.lag, belt.running = sim.now - belt.stopped_at, True
        if belt.in_headway and not is_set(sim, WORK_ENDS, belt.entry_timer):
            await_belt_time(sim, belt, belt.entry_timer, belt.next_entry)
        if not is_set(sim, WORK_ENDS, belt.drive.timer):
            await_first_item(sim, belt)
    wear_belt(sim, belt)


cdef void wear_belt(Sim* sim, Conveyor* belt) noexcept nogil:
    """A belt is busy while it runs with something on it."""
    cdef bint busy = belt.running and belt.node.present > 0
    if not belt.node.features & BREAKS or busy == belt.wearing:
        return
    belt.wearing = busy
    if busy:
        start_wearing(sim, &belt.drive, INFINITY)
    else:
        stop_wearing(sim, &belt.drive)


cdef void add_belt_waits(Sim* sim, Node* node) noexcept nogil:
    """Room takes a running belt and a slot. No item passes a first one that is refused."""
    cdef Conveyor* belt = <Conveyor*>node
    cdef int64_t leaving = exit_vertex(sim, node), repair = repair_vertex(&belt.drive)
    vertex_at(sim, node.index).lacks = 2
    add_wait(sim, node.index, repair, 1, belt.drive.wear.failed_at)
    add_wait(sim, node.index, CAN_MOVE if node.present < node.places else leaving, 1, 0)
    if not belt.first_at_end:
        add_wait(sim, leaving, repair, 1, belt.drive.wear.failed_at)


cdef int64_t item_vertex(Sim* sim, Node* node, Job* _) noexcept nogil:
    return exit_vertex(sim, node)


cdef Conveyor a_belt
cdef NodeType* BELT = node_type(
    "conveyor", &a_belt, sizeof(Conveyor), LIMITED | SENDS_IN_ORDER | FULL_JOBS
)
BELT.exit_is_not_room, BELT.add_waits, BELT.job_waits_on = True, add_belt_waits, item_vertex
BELT.read, BELT.reset = read_conveyor, reset_conveyor
BELT.has_room, BELT.enter, BELT.leave = belt_has_room, enter_conveyor, leave_conveyor
BELT.set_available, BELT.failure_changed = set_belt_on_duty, drive_belt
figure(BELT, "slots", "count", read_count, &a_belt.node.places)
figure(BELT, "max_rate", "rate", read_number, &a_belt.max_rate)
figure(BELT, "moved", "count", read_count, &a_belt.node.completed)
counter(BELT, "failures", &a_belt.breakdown.failures)
level_figures(BELT, "on_belt", &a_belt.node.level)
tally(BELT, "repair", &a_belt.breakdown.repairs)
