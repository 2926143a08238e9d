# Servers of several units, or with a timetable, reneging or services that depend on the job.
# When a job arrives, its start and its end, or its giving up, follow from the jobs before it.

# A job on a unit.
cdef struct Seat:
    double job
    double entered
    double service
    double wait

# A server's units, as a tournament of the times at which they come free (Kiefer and Wolfowitz,
# 1955). A job stays on its unit until the unit is needed or the round ends, so jobs come off in
# the order of their ends; and within an instant, as in the event loop, in that of their starts.
cdef struct Desk:
    Heap ends
    Vector seats     # by the slot in `ends`
    int64_t taken    # seats
    uint64_t starts
    bint is_simple   # always on duty, with patient jobs and services that need no job
    Supply patience
    Timetable ahead  # its step is the one at the last start
    double edge      # the end of that step
    int64_t on_duty  # in that step
    double off_duty  # the integral of the units that are neither on duty nor working
    double counted   # up to this time

cdef enum:
    FEW_UNITS = 4
    MOST_STEPS = 1000000  # of a timetable, at one go


cdef void serve_at_desk(Sim* sim, Flow* flow, int64_t count) noexcept nogil:
    cdef Desk* desk = flow.desk
    cdef Columns* rows = &flow.inbox.rows
    cdef int64_t row = rows.next - count
    make_room(sim, &flow.starts, count)
    make_room(sim, &flow.ends, count + desk.taken)
    while row < rows.next and not (desk.is_simple and desk.taken == desk.on_duty):
        row = serve_in_turn(sim, flow, row, rows.next) if desk.taken == desk.on_duty > 0 else row
        if row < rows.next:
            seat_job(sim, flow, rows.time[row], rows.job[row])
            row += 1
    if desk.ends.used <= FEW_UNITS and row < rows.next:
        serve_on_few_units(sim, flow, row, rows.next)
    else:
        serve_on_all_units(sim, flow, row, rows.next)
    while desk.taken and from_bits(desk.ends.times[1]) <= sim.blocks.horizon:
        free_first_seat(flow)


cdef inline int64_t serve_in_turn(Sim* sim, Flow* flow, int64_t row, int64_t end) noexcept nogil:
    return take_turns(sim, flow, row, end, False)


cdef void serve_on_all_units(Sim* sim, Flow* flow, int64_t row, int64_t end) noexcept nogil:
    take_turns(sim, flow, row, end, True)


cdef inline int64_t take_turns(
    Sim* sim, Flow* flow, int64_t row, int64_t last, bint is_simple
) noexcept nogil:
    """While every unit on duty is taken, each job follows the one that ends first. Returns the
    first row that is left, which may start after the timetable's next edge."""
    cdef Desk* desk = flow.desk
    cdef Heap heap = desk.ends
    cdef Columns starts = flow.starts, ends = flow.ends
    cdef const double* arrivals = flow.inbox.rows.time
    cdef const double* jobs = flow.inbox.rows.job
    cdef Seat* seats = <Seat*>desk.seats.items
    cdef uint64_t first = heap.times[1], slot = heap.winners[1], order = desk.starts
    cdef double ready = flow.ready, start, service, arrival, end
    while row < last:
        arrival = arrivals[row]
        start = max(arrival if is_simple else max(arrival, ready), from_bits(first))
        if is_simple:
            service = next_in_supply(sim, &flow.times)
        else:
            if rarely(start >= desk.edge):
                break
            ready = start
            if gives_up(sim, flow, arrival, jobs[row], start):
                row += 1
                continue
            service = service_from(sim, flow, jobs[row], start)
        end, order = start + service, order + 1
        check_span(sim, flow, service, end)
        list_end(&ends, &seats[slot], from_bits(first))
        list_start(&starts, &seats[slot], jobs[row], arrival, start, service)
        heap.timers[slot].order, first = order, bits_of(end)
        heap_play(&heap, &slot, &first)
        row += 1
    flow.starts.tail, flow.ends.tail, flow.ready, desk.starts = starts.tail, ends.tail, ready, order
    return row


cdef void serve_on_few_units(Sim* sim, Flow* flow, int64_t row, int64_t last) noexcept nogil:
    """As `serve_on_all_units`, with the ends kept sorted in registers."""
    cdef Desk* desk = flow.desk
    cdef Heap* heap = &desk.ends
    cdef Columns starts = flow.starts, ends = flow.ends
    cdef const double* arrivals = flow.inbox.rows.time
    cdef const double* jobs = flow.inbox.rows.job
    cdef Seat* seats = <Seat*>desk.seats.items
    cdef uint64_t times[FEW_UNITS]
    cdef uint64_t slots[FEW_UNITS]
    cdef uint64_t time, slot
    cdef double* services = spare_columns(sim, last - row).time
    cdef double start = 0
    cdef int64_t i, k
    take_supply(sim, &flow.times, services, last - row)
    for k in range(FEW_UNITS):
        times[k], slots[k] = heap.times[1], heap.winners[1]
        heap_cancel(heap, slots[k])
    for i in range(row, last):
        start, slot = max(arrivals[i], from_bits(times[0])), slots[0]
        list_end(&ends, &seats[slot], from_bits(times[0]))
        list_start(&starts, &seats[slot], jobs[i], arrivals[i], start, services[i - row])
        time = bits_of(start + services[i - row])
        exchange(&times[3], &slots[3], &time, &slot)
        exchange(&times[2], &slots[2], &time, &slot)
        exchange(&times[1], &slots[1], &time, &slot)
        times[0], slots[0] = time, slot
    check_spans(sim, flow, services, last - row, start)
    for k in range(FEW_UNITS):
        if times[k] < UNSET:
            desk.starts += 1
            heap_set(heap, slots[k], times[k], desk.starts)
    flow.starts.tail, flow.ends.tail = starts.tail, ends.tail


cdef inline void exchange(
    uint64_t* time, uint64_t* slot, uint64_t* moving, uint64_t* its_slot
) noexcept nogil:
    """Leave the later in place and move on with the earlier. Of equals, the one moving stays."""
    cdef uint64_t earlier = time[0], earlier_slot = slot[0]
    take_less(&earlier, &earlier_slot, moving[0], its_slot[0])
    time[0], slot[0] = time[0] ^ moving[0] ^ earlier, slot[0] ^ its_slot[0] ^ earlier_slot
    moving[0], its_slot[0] = earlier, earlier_slot


cdef inline void list_start(
    Columns* starts, Seat* seat, double job, double arrival, double start, double service
) noexcept nogil:
    seat[0] = Seat(job, arrival, service, start - arrival)
    starts.time[starts.tail], starts.job[starts.tail] = start, job
    starts.span[starts.tail] = start - arrival
    starts.tail += 1


cdef inline void list_end(Columns* ends, const Seat* seat, double end) noexcept nogil:
    cdef int64_t row = ends.tail
    ends.time[row], ends.job[row], ends.span[row] = end, seat.job, end - seat.entered
    ends.service[row], ends.wait[row], ends.tail = seat.service, seat.wait, row + 1


cdef inline bint gives_up(
    Sim* sim, Flow* flow, double arrival, double job, double start
) noexcept nogil:
    """Whether the job reneges before `start`. Patience ends last within an instant."""
    cdef double patience
    if not flow.node.features & RENEGES:
        return False
    if flow.desk.patience.value != NULL:
        patience = next_in_supply(sim, &flow.desk.patience)
    else:
        sim.now = arrival
        patience = evaluate(sim, queue_of(flow.node).patience, flow.node, job_or_none(sim, job))
    if start <= arrival + patience:
        return False
    if not patience >= 0:
        decline(sim)
    add_row(sim, &flow.pending, arrival + patience, job, (arrival + patience) - arrival)
    return True


cdef inline double service_from(Sim* sim, Flow* flow, double job, double start) noexcept nogil:
    if flow.times.value != NULL:
        return next_in_supply(sim, &flow.times)
    sim.now = start
    return draw_service(sim, <Server*>flow.node, job_or_none(sim, job), flow.node.features)


cdef void seat_job(Sim* sim, Flow* flow, double arrival, double job) noexcept nogil:
    """Serve one job, whatever the state of the units and the timetable."""
    cdef Desk* desk = flow.desk
    cdef double start = next_start(sim, flow, arrival)
    if gives_up(sim, flow, arrival, job, start):
        return
    if start == INFINITY:
        decline(sim)
    cdef double service = service_from(sim, flow, job, start)
    check_span(sim, flow, service, start + service)
    cdef int32_t slot = heap_acquire(&desk.ends, 0, NULL)
    need_memory(sim, slot >= 0)
    while desk.seats.capacity <= slot:
        vector_grow(sim, &desk.seats, sizeof(Seat))
    list_start(&flow.starts, <Seat*>desk.seats.items + slot, job, arrival, start, service)
    desk.taken, desk.starts = desk.taken + 1, desk.starts + 1
    heap_set(&desk.ends, slot, bits_of(start + service), desk.starts)


cdef inline double next_start(Sim* sim, Flow* flow, double arrival) noexcept nogil:
    """The first time from `arrival` on at which a unit on duty is free, or inf."""
    cdef Desk* desk = flow.desk
    cdef int64_t steps = 0
    flow.ready = max(flow.ready, arrival)
    while flow.ready < INFINITY:
        if flow.ready >= desk.edge:
            steps += 1
            if steps > MOST_STEPS:
                decline(sim)
            advance_step(&desk.ahead)
            read_step(flow)
        elif desk.taken < desk.on_duty:
            break
        elif desk.taken and from_bits(desk.ends.times[1]) < desk.edge:
            flow.ready = max(flow.ready, from_bits(desk.ends.times[1]))
            free_first_seat(flow)
        else:
            flow.ready = desk.edge
    return flow.ready


cdef inline void read_step(Flow* flow) noexcept nogil:
    cdef Desk* desk = flow.desk
    desk.edge, desk.on_duty = step_end(&desk.ahead), on_duty_in(flow, &desk.ahead)


cdef inline int64_t on_duty_in(Flow* flow, const Timetable* table) noexcept nogil:
    return on_duty_at(&(<Server*>flow.node).duty, <int64_t>table.values[table.step])


cdef void free_first_seat(Flow* flow) noexcept nogil:
    cdef Desk* desk = flow.desk
    cdef int32_t slot = desk.ends.winners[1]
    list_end(&flow.ends, <Seat*>desk.seats.items + slot, from_bits(desk.ends.times[1]))
    heap_cancel(&desk.ends, slot)
    heap_release(&desk.ends, slot)
    desk.taken -= 1


cdef void start_desk(Flow* flow) noexcept nogil:
    cdef Desk* desk = flow.desk
    cdef Timetable* table = flow.node.timetable
    heap_clear(&desk.ends)
    desk.taken = desk.starts = 0
    desk.off_duty = desk.counted = 0
    desk.patience.cursor = desk.patience.end = NULL
    desk.edge, desk.on_duty = INFINITY, (<Server*>flow.node).duty.staff
    if table != NULL:
        table.cycle = table.step = 0
        desk.ahead = table[0]
        read_step(flow)
