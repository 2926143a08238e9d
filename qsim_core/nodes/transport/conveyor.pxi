# The conveyor, which takes items from one end to the other. It has a clock of its own, which stops
# with the belt. Lengths are the ticks that it takes to move that far: an item's pitch is a headway.

cdef struct Conveyor:
    Node node
    double transit
    double headway       # if `pitch` is NULL
    Value* pitch         # of a job, in the model's unit of length
    double length        # in that unit
    double slots         # this and `max_rate` are nan if the pitch varies
    double max_rate
    double used          # by the pitches of the items on it
    bint accumulates
    int64_t halted       # the refused items that stop it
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


cdef int read_belt(Reader reader, Node* node, dict row) except -1:
    cdef Conveyor* belt = <Conveyor*>node
    belt.transit, belt.accumulates = amount(row.pop("transit")), row.pop("accumulate", True)
    if "pitch" in row:
        belt.pitch, belt.length = number_at(reader, row.pop("pitch")), amount(row.pop("length"))
        belt.slots = belt.max_rate = NAN
        node.features |= ROOM_DEPENDS_ON_JOB | LOOKS_AHEAD
    else:
        belt.slots, belt.headway = amount(row.pop("slots")), amount(row.pop("headway"))
        belt.max_rate = row.pop("max_rate")
    node.timetable = read_timetable(reader, row.pop("shifts", None), 0, 1)
    return read_breakdown(reader, node, &belt.breakdown, row, 1)


cdef void reset_conveyor(Sim* sim, Node* node) noexcept nogil:
    cdef Conveyor* belt = <Conveyor*>node
    belt.items.first, belt.first_at_end, belt.in_headway = NULL, False, False
    belt.next_entry = belt.next_exit = 0
    belt.entry_timer = new_timer(sim, WORK_ENDS, end_headway, belt)
    reset_belt(sim, belt, item_arrives)


cdef void reset_belt(Sim* sim, Conveyor* belt, Handler work_ends) noexcept nogil:
    cdef Node* node = &belt.node
    belt.lag = belt.stopped_at = belt.used = 0
    belt.halted, belt.wearing = 0, False
    belt.on_duty = belt.running = available_at_start(sim, node, 1) > 0
    set_breakdown_on_duty(sim, &belt.breakdown, belt.on_duty)
    reset_unit(sim, &belt.drive, node, 0, work_ends)
    if node.features & BREAKS:
        start_ageing(sim, &belt.drive, &belt.breakdown)


cdef inline double belt_time(Sim* sim, const Conveyor* belt) noexcept nogil:
    return sim.now - belt.lag if belt.running else belt.stopped_at


cdef void measure_item(Sim* sim, Node* node, Job* job) noexcept nogil:
    """Work out a job's pitch, once, before it asks for room."""
    cdef Conveyor* belt = <Conveyor*>node
    if belt.pitch == NULL:
        full(job).rank = belt.headway
        return
    cdef double pitch = evaluate_number(sim, belt.pitch, node, job)
    if not 0 < pitch <= belt.length * (1 + GRAIN):
        abort_at(sim, NOT_A_PITCH, node, pitch, belt.pitch)
    full(job).rank = whole_if_near(pitch * belt.transit / belt.length)


cdef inline bint fits_on(const Conveyor* belt, double headway) noexcept nogil:
    if belt.pitch == NULL:
        return belt.node.level.value < belt.slots
    return belt.used + headway <= belt.transit * (1 + 1e-12)


cdef bint belt_has_room(Sim* sim, Node* node, Job* job) noexcept nogil:
    cdef Conveyor* belt = <Conveyor*>node
    if not belt.running or belt.in_headway:
        return False
    return fits_on(belt, 0 if job == NULL else full(job).rank)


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
    job.service = belt.headway if belt.pitch == NULL else full(job).rank
    belt.used += job.service
    belt.next_entry, belt.in_headway = belt_time(sim, belt) + job.service, True
    if sim.now + job.service == sim.now:
        abort_run(sim, LOST_TO_ROUNDING, &belt.node, job.service)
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


cdef void hold_first_item(Sim* sim, Node* node, Job* job) noexcept nogil:
    cdef Conveyor* belt = <Conveyor*>node
    hold_refused(sim, node, job)
    if not belt.accumulates:
        belt.halted = 1
        drive_belt(sim, &belt.drive)


cdef void leave_conveyor(Sim* sim, Node* node, Unit* _, Job* job, Node* destination) noexcept nogil:
    cdef Conveyor* belt = <Conveyor*>node
    let_go(sim, node, job, COMPLETED)
    node.completed += 1
    belt.first_at_end, belt.next_exit = False, belt_time(sim, belt) + job.service
    belt.used = belt.used - job.service if node.present else 0
    await_first_item(sim, belt)
    if belt.halted:
        belt.halted = 0
        drive_belt(sim, &belt.drive)
    wear_belt(sim, belt)
    if node.features & BREAKS:
        end_job(sim, &belt.drive)
    deliver_to(sim, destination, job)


cdef void set_belt_on_duty(Sim* sim, Node* node, int64_t amount) noexcept nogil:
    cdef Conveyor* belt = <Conveyor*>node
    belt.on_duty = amount > 0
    set_breakdown_on_duty(sim, &belt.breakdown, belt.on_duty)
    node.type.failure_changed(sim, &belt.drive)


cdef inline void cancel_unless_due(Sim* sim, int32_t timer) noexcept nogil:
    if time_of(sim, WORK_ENDS, timer) > sim.now:
        cancel(sim, WORK_ENDS, timer)


cdef bint switch_belt(Sim* sim, Conveyor* belt) noexcept nogil:
    """Start or stop the belt's clock, as its shift, its drive and its items now allow. Returns
    whether that is a change."""
    if belt.running == (belt.on_duty and not belt.drive.failed and not belt.halted):
        return False
    if belt.running:
        belt.stopped_at, belt.running = belt_time(sim, belt), False
    else:
        belt.lag, belt.running = sim.now - belt.stopped_at, True
    return True


cdef void drive_belt(Sim* sim, Unit* drive) noexcept nogil:
    cdef Conveyor* belt = <Conveyor*>drive.node
    if not switch_belt(sim, belt):
        return
    if not belt.running:
        cancel_unless_due(sim, belt.entry_timer)
        cancel_unless_due(sim, belt.drive.timer)
    else:
        if belt.in_headway and not is_set(sim, WORK_ENDS, belt.entry_timer):
            await_belt_time(sim, belt, belt.entry_timer, belt.next_entry)
        if not is_set(sim, WORK_ENDS, belt.drive.timer):
            await_first_item(sim, belt)
    wear_belt(sim, belt)


cdef void wear_belt(Sim* sim, Conveyor* belt) noexcept nogil:
    """A belt is busy while it runs with something on it."""
    cdef bint busy = belt.running and belt.node.level.value > 0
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
    cdef Hop* hop = node.first_refused
    cdef bint fits = hop == NULL and fits_on(belt, 0)
    while hop != NULL:
        fits, hop = fits or fits_on(belt, full(hop.job).rank), hop.later
    add_wait(sim, node.index, CAN_MOVE if fits and not belt.halted else leaving, 1, 0)
    if not belt.first_at_end:
        add_wait(sim, leaving, repair, 1, belt.drive.wear.failed_at)


cdef int64_t item_vertex(Sim* sim, Node* node, Job* _) noexcept nogil:
    return exit_vertex(sim, node)


cdef void note_belt_states(Sim* sim, Node* node) noexcept nogil:
    cdef Conveyor* belt = <Conveyor*>node
    note_unit(sim, &belt.drive, activity_of(&belt.drive, not belt.on_duty), False)


cdef NodeType* belt_type(str name, Conveyor* belt, size_t size, int features) except NULL:
    cdef NodeType* type = node_type(name, belt, size, LIMITED | FULL_JOBS | features)
    type.exit_is_not_room, type.prepare, type.set_available = True, measure_item, set_belt_on_duty
    figure(type, "slots", "count", read_number, &belt.slots)
    figure(type, "max_rate", "rate", read_number, &belt.max_rate)
    figure(type, "moved", "count", read_count, &belt.node.completed)
    counter(type, "failures", &belt.breakdown.failures)
    level_figures(type, "on_belt", &belt.node.level)
    tally(type, "repair", &belt.breakdown.repairs)
    type.note_states = note_belt_states
    return type


cdef Conveyor a_belt
cdef NodeType* BELT = belt_type("conveyor", &a_belt, sizeof(Conveyor), SENDS_IN_ORDER)
BELT.add_waits, BELT.job_waits_on = add_belt_waits, item_vertex
BELT.read, BELT.reset, BELT.refused = read_belt, reset_conveyor, hold_first_item
BELT.has_room, BELT.enter, BELT.leave = belt_has_room, enter_conveyor, leave_conveyor
BELT.failure_changed = drive_belt
