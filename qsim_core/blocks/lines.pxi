# Lines: single machines in series, with finite queues and breakdowns on the busy clock.
#
# A job leaves a machine once it is served and the next has room, which is when the job that many
# places ahead has left that one. So each job is taken down the whole line before the next.

cdef struct Machine:
    # The columns of the jobs in hand, from the first of them
    const double* service
    double* end
    double* leave
    const double* room  # when there is room for each at the next machine
    double life         # the working time to its next failure; nan if it never fails
    Flow* flow
    Columns leaves      # with the history of as many jobs as it can hold
    Columns failures    # with the spans of their repairs
    Columns repairs     # their ends
    Level blocked
    Level down

cdef enum:
    MOST_PLACES = 4096
    MOST_LINE_ROWS = 1 << 21


cdef void start_machine(Sim* sim, Flow* flow) noexcept nogil:
    cdef Machine* machine = flow.machine
    cdef Columns* leaves = &machine.leaves
    leaves.history = 0
    cdef int64_t holds = flow.node.places + 1 if flow.node.features & LIMITED else 1
    make_room(sim, leaves, holds)
    memset(leaves.time, 0, holds * sizeof(double))
    leaves.head = leaves.next = leaves.tail = leaves.history = holds
    machine.blocked = machine.down = Level(0, 0, 0, 0)
    machine.life = NAN
    if flow.node.features & BREAKS:
        machine.life = evaluate(sim, flow.node.breakdown.causes.mtbf, flow.node, NULL)
        if not machine.life >= 0:
            decline(sim)


cdef inline int32_t first_machine(const FlowGroup* line) noexcept nogil:
    return line.flows[0].machine == NULL


cdef void take_in_hand(Sim* sim, FlowGroup* line, int64_t count) noexcept nogil:
    """Ready each machine for `count` more jobs."""
    cdef double* room = NULL
    cdef Machine* machine
    cdef Flow* flow
    cdef int32_t j
    for j in range(line.count - 1, first_machine(line) - 1, -1):
        flow = line.flows[j]
        machine = flow.machine
        if (flow.ends.tail - flow.ends.head + count) * line.count > MOST_LINE_ROWS:
            decline(sim)
        make_room(sim, &flow.starts, count)
        make_room(sim, &flow.ends, count)
        make_room(sim, &machine.leaves, count)
        take_supply(sim, &flow.times, flow.ends.service + flow.ends.tail, count)
        machine.service = flow.ends.service + flow.ends.tail
        machine.end = flow.ends.time + flow.ends.tail
        machine.leave = machine.leaves.time + machine.leaves.tail
        machine.room = machine.leave - 1 if room == NULL else room
        room = machine.leave - machine.leaves.history


cdef inline void pass_down(
    Sim* sim, Machine* machine, const Machine* last, int64_t i, double time
) noexcept nogil:
    """Take job `i` of those in hand, which enters at `time`, through the machines."""
    cdef double start, end, service
    while machine <= last:
        start, service = max(time, machine.leave[i - 1]), machine.service[i]
        end = start + service
        if rarely(machine.life <= service):
            end = work_through_failures(sim, machine, start, service)
        else:
            machine.life -= end - start
        time = max(end, machine.room[i])
        machine.end[i], machine.leave[i] = end, time
        machine += 1


cdef double work_through_failures(
    Sim* sim, Machine* machine, double time, double work
) noexcept nogil:
    """Returns the end of the service. A failure just as it ends is left to the event loop."""
    cdef Flow* flow = machine.flow
    cdef Breakdown* breakdown = &(<Server*>flow.node).breakdown
    cdef double failure, repair
    while machine.life <= work:
        failure = time + machine.life
        repair = evaluate(sim, breakdown.causes.mttr, flow.node, NULL)
        if not (machine.life > failure * GRAIN and repair > failure * GRAIN):
            decline(sim)
        work, time = (time + work) - failure, failure + repair
        if not work > time * GRAIN or machine.failures.tail > MOST_BLOCK_JOBS:
            decline(sim)
        add_row(sim, &machine.failures, failure, 0, repair)
        add_row(sim, &machine.repairs, time, 0, 0)
        machine.life = evaluate(sim, breakdown.causes.mtbf, flow.node, NULL)
    machine.life -= (time + work) - time
    return time + work


cdef void list_line_rows(
    Sim* sim, FlowGroup* line, const double* arrivals, const double* jobs, int64_t count
) noexcept nogil:
    """Complete the rows of the first `count` jobs in hand."""
    cdef Machine* machine
    cdef Columns* starts
    cdef Columns* ends
    cdef int32_t j
    for j in range(first_machine(line), line.count):
        machine, starts, ends = line.flows[j].machine, &line.flows[j].starts, &line.flows[j].ends
        write_visits(
            arrivals, machine.leave - 1, machine.end, starts.time + starts.tail,
            starts.span + starts.tail, ends.span + ends.tail, count,
        )
        check_spans(sim, machine.flow, machine.service, count, machine.leave[count - 1])
        if machine.flow.node.features & OBSERVED:
            copy_cells(ends.wait + ends.tail, starts.span + starts.tail, count)
            copy_cells(starts.job + starts.tail, jobs, count)
            copy_cells(ends.job + ends.tail, jobs, count)
        copy_cells(machine.leaves.job + machine.leaves.tail, jobs, count)
        starts.tail, ends.tail = starts.tail + count, ends.tail + count
        machine.leaves.tail += count
        arrivals = machine.leave


cdef void feed_line(Sim* sim, Flow* flow, int64_t wanted) noexcept nogil:
    """List the arrivals of a source that the line blocks. Each gap starts as a job gets in."""
    cdef Source* source = <Source*>flow.node
    cdef FlowGroup* line = flow.group
    cdef Machine* first = line.flows[1].machine
    cdef Columns* entries = &flow.ends
    cdef int64_t i, count = 0
    cdef double entry, gap
    wanted = min(wanted, source.left)
    take_in_hand(sim, line, wanted)
    make_room(sim, &flow.pending, wanted)
    make_room(sim, entries, wanted)
    cdef double* arrivals = flow.pending.time + flow.pending.tail
    cdef double* times = entries.time + entries.tail
    cdef double* jobs = entries.job + entries.tail
    while count < wanted and flow.ready <= source.stop:
        entry = max(flow.ready, first.leave[count - first.leaves.history])
        pass_down(sim, first, first + line.count - 2, count, entry)
        gap = next_in_supply(sim, &flow.times)
        arrivals[count], times[count], jobs[count] = flow.ready, entry, entry
        flow.ready, count = entry + gap, count + 1
        check_span(sim, flow, gap, flow.ready)
    count_new_jobs(sim, count)
    for i in range(count if sim.blocks.has_jobs else 0):
        sim.now = arrivals[i]
        jobs[i] = new_cell(sim, source)
        job_in(jobs[i]).born = times[i]
    list_line_rows(sim, line, times, jobs, count)
    flow.pending.tail, entries.tail = flow.pending.tail + count, entries.tail + count
    source.left -= count
    if source.left == 0 or flow.ready > source.stop:
        flow.ready = INFINITY


cdef void run_line(Sim* sim, FlowGroup* line) noexcept nogil:
    cdef double horizon = sim.blocks.horizon
    cdef Flow* flow = line.flows[0]
    cdef Columns* arrivals = enter_line(sim, flow) if flow.machine == NULL else pass_line(sim, line)
    cdef Columns* leaves
    cdef int32_t j
    for j in range(first_machine(line), line.count):
        flow = line.flows[j]
        leaves = &flow.machine.leaves
        pass_up_to(&flow.ends, horizon)
        pass_up_to(leaves, horizon)
        advance_level(&flow.machine.blocked, times_in(&flow.ends), times_in(leaves))
        if flow.node.features & BREAKS:
            account_failures(sim, flow.machine)
        account_server(sim, flow, arrivals, leaves)
        drop_counted(sim, arrivals)
        arrivals = leaves
    send_rows(sim, flow, flow.node.route, arrivals, uncounted(arrivals))
    drop_counted(sim, arrivals)


cdef Columns* enter_line(Sim* sim, Flow* flow) noexcept nogil:
    """Count a blocked source's arrivals and entries. Returns the entries."""
    cdef int64_t made = pass_up_to(&flow.pending, sim.blocks.horizon)
    flow.node.completed += made
    flow.node.present += made - pass_up_to(&flow.ends, sim.blocks.horizon)
    count_events(sim, times_in(&flow.pending))
    drop_counted(sim, &flow.pending)
    enter_rows(sim, &flow.ends)
    return &flow.ends


cdef Columns* pass_line(Sim* sim, FlowGroup* line) noexcept nogil:
    """Take the arrivals at a first machine with unlimited room down the line. Returns them."""
    cdef Machine* first = line.flows[0].machine
    cdef Columns* rows = &first.flow.inbox.rows
    cdef int64_t i, count = admit(sim, first.flow, INFINITY)
    take_in_hand(sim, line, count)
    for i in range(count):
        pass_down(sim, first, first + line.count - 1, i, rows.time[i])
    list_line_rows(sim, line, rows.time, rows.job, count)
    return rows


cdef void account_failures(Sim* sim, Machine* machine) noexcept nogil:
    cdef Breakdown* breakdown = &(<Server*>machine.flow.node).breakdown
    cdef Columns* failures = &machine.failures
    cdef int64_t count = pass_up_to(failures, sim.blocks.horizon)
    breakdown.failures += count
    breakdown.causes.stops += count
    sim.run.events += count + pass_up_to(&machine.repairs, sim.blocks.horizon)
    observe_all(sim, &breakdown.repairs, failures.span + failures.head, count)
    advance_level(&machine.down, times_in(failures), times_in(&machine.repairs))
    drop_counted(sim, failures)
    drop_counted(sim, &machine.repairs)
