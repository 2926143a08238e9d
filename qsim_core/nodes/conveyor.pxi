# An accumulating conveyor. Its times are on the belt's own clock, which stands still with it.

cdef struct Conveyor:
    Node node            # `places` are its slots
    double transit
    double headway
    double max_rate
    JobList items        # each `due` at the end; the first is taken off the list when it is there
    bint first_at_end
    bint in_headway      # until its timer fires, so that nobody slips past the refused senders
    bint on_duty
    bint running
    bint wearing
    double lag           # of the belt's clock behind the model's, while it runs
    double stopped_at    # on the belt's clock
    double next_entry
    double next_exit
    int32_t entry_timer
    Unit drive           # its timer brings the first item to the end
    Breakdown* breakdown


cdef void reset_conveyor(Sim* sim, Conveyor* belt) noexcept nogil:
    belt.items.first, belt.first_at_end, belt.in_headway, belt.wearing = NULL, False, False, False
    belt.lag = belt.stopped_at = belt.next_entry = belt.next_exit = 0
    belt.on_duty = belt.running = start_timetable(sim, &belt.node, 1) > 0
    belt.entry_timer = new_timer(sim, WORK_ENDS, HEADWAY_ENDS, belt)
    reset_unit(sim, &belt.drive, &belt.node, 0, ITEM_ARRIVES)
    if belt.breakdown != NULL:
        start_ageing(sim, &belt.drive)


cdef inline double belt_time(Sim* sim, const Conveyor* belt) noexcept nogil:
    return sim.now - belt.lag if belt.running else belt.stopped_at


cdef bint belt_has_room(Sim* sim, Conveyor* belt) noexcept nogil:
    return belt.running and not belt.in_headway and belt.node.present < belt.node.places


cdef void await_belt_time(Sim* sim, Conveyor* belt, int32_t timer, double time) noexcept nogil:
    if belt.running:
        set_work_timer(sim, timer, max(time + belt.lag, sim.now), WORK_END)


cdef void await_first_item(Sim* sim, Conveyor* belt) noexcept nogil:
    if belt.items.first != NULL and not belt.first_at_end:
        await_belt_time(sim, belt, belt.drive.timer, max(belt.items.first.due, belt.next_exit))


cdef void enter_conveyor(Sim* sim, Conveyor* belt, Job* job) noexcept nogil:
    take_in(sim, &belt.node, job)
    job.start, job.due = sim.now, belt_time(sim, belt) + belt.transit
    belt.next_entry, belt.in_headway = belt_time(sim, belt) + belt.headway, True
    if sim.now + belt.headway == sim.now:
        fail(sim, LOST_TO_ROUNDING, &belt.node, belt.headway)
    await_belt_time(sim, belt, belt.entry_timer, belt.next_entry)
    append(&belt.items, job)
    if belt.items.first == job:
        await_first_item(sim, belt)
    wear_belt(sim, belt)


cdef void end_headway(Sim* sim, Conveyor* belt) noexcept nogil:
    cancel(sim, WORK_ENDS, belt.entry_timer)
    belt.in_headway = False
    offer_room(sim, &belt.node)


cdef void item_arrives(Sim* sim, Conveyor* belt) noexcept nogil:
    cdef Job* job = pop_first(&belt.items)
    cancel(sim, WORK_ENDS, belt.drive.timer)
    belt.first_at_end, job.end = True, sim.now
    send_out(sim, &belt.node, job)


cdef void leave_conveyor(Sim* sim, Conveyor* belt, Job* job) noexcept nogil:
    let_go(sim, &belt.node, job)
    belt.node.completed += 1
    belt.first_at_end, belt.next_exit = False, belt_time(sim, belt) + belt.headway
    await_first_item(sim, belt)
    wear_belt(sim, belt)


cdef void set_belt_on_duty(Sim* sim, Conveyor* belt, bint on_duty) noexcept nogil:
    belt.on_duty = on_duty
    drive_belt(sim, belt)


cdef inline void cancel_unless_due(Sim* sim, int32_t timer) noexcept nogil:
    if time_of(sim, WORK_ENDS, timer) > sim.now:
        cancel(sim, WORK_ENDS, timer)


cdef void drive_belt(Sim* sim, Conveyor* belt) noexcept nogil:
    """Start or stop the belt, as its shift and its drive now allow."""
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
    if belt.breakdown == NULL or busy == belt.wearing:
        return
    belt.wearing = busy
    if busy:
        start_wearing(sim, belt.breakdown, &belt.drive, INFINITY)
    else:
        stop_wearing(sim, belt.breakdown, &belt.drive)
