# The queue that servers, fleets, gates, buffers and seize nodes share: who goes next, and who
# balks or gives up. The node itself counts its jobs in and out.

cpdef enum Discipline:
    BY_FIFO
    BY_LIFO
    BY_PRIORITY
    BY_RANDOM
    BY_SHORTEST
    BY_LOWEST
    BY_LOWEST_NOW  # by a key that may change while the job waits

cdef struct Queue:
    Ordered ranked  # the jobs, if the node is RANKED
    Discipline discipline
    Value* key      # of `lowest`; the exponential clocks of `random`
    double clock    # of `random`
    Value* patience
    Condition* renege_when
    Condition* newcomers  # the same, woken to test only the jobs from `untested` on
    Entry* untested
    Value* renege_route
    Value* balk_chance
    Value* balk_draw
    Value* balk_route
    Value* overflow_route
    int64_t reneged
    int64_t balked
    int64_t overflowed
    int64_t arrived_before  # the present window
    int64_t arrived
    JobList fifo    # the jobs, otherwise
    SampleBuffer waits

# How every node with a queue begins.
cdef struct Station:
    Node node
    Queue queue


cdef inline Queue* queue_of(Node* node) noexcept nogil:
    return &(<Station*>node).queue


cdef int read_places(Reader reader, Node* node, dict row) except -1:
    if "queue" in row:
        node.places = whole(row.pop("queue"), 0, INT64_MAX)
        node.features |= LIMITED
    return 0


cdef int read_queue(Reader reader, Node* node, dict row) except -1:
    cdef Queue* queue = queue_of(node)
    read_places(reader, node, row)
    queue.discipline = member("Discipline", "by_" + row.pop("discipline", "fifo"))
    require(queue.discipline != BY_SHORTEST or node.type == SERVER, "no service to rank by")
    if queue.discipline != BY_FIFO:
        node.features |= RANKED
    if queue.discipline == BY_RANDOM or queue.discipline >= BY_LOWEST:
        queue.key = number_at(reader, row.pop("key"))
    if queue.discipline == BY_LOWEST_NOW:
        node.features |= RESCANS
    if "renege" in row:
        renege = fields_of(row.pop("renege"))
        queue.patience = number_if_any(reader, renege.pop("after", None))
        if "when" in renege:
            queue.renege_when = read_condition(reader, node, renege.pop("when"), test_all_waiting)
            queue.newcomers = new_condition(reader, node, queue.renege_when.value, test_untested)
        queue.renege_route = route_at(reader, renege.pop("to"))
        node.features |= RENEGES | RANKED
        require_all_read(renege)
    return 0


cdef int read_turning_away(Reader reader, Node* node, dict row) except -1:
    cdef Queue* queue = queue_of(node)
    if "balk" in row:
        balk = fields_of(row.pop("balk"))
        queue.balk_chance = number_at(reader, balk.pop("p"))
        queue.balk_draw = number_at(reader, balk.pop("draw"))
        queue.balk_route = route_at(reader, balk.pop("to"))
        node.features |= LOOKS_AHEAD
        require_all_read(balk)
    if "overflow" in row:
        queue.overflow_route = route_at(reader, row.pop("overflow"))
        node.features |= LOOKS_AHEAD
    return 0


cdef inline void reset_queue(Queue* queue) noexcept nogil:
    queue.fifo.first, queue.untested = NULL, NULL
    queue.clock = queue.arrived = queue.arrived_before = 0
    ordered_clear(&queue.ranked)


cdef inline bint has_jobs(const Queue* queue, int features) noexcept nogil:
    return queue.ranked.first != NULL if features & RANKED else queue.fifo.first != NULL


cdef inline Job* first_in_queue(Sim* sim, Node* node, int features) noexcept nogil:
    """The job whose turn it is, in a queue that has jobs."""
    cdef Queue* queue = queue_of(node)
    if features & RESCANS:
        return best_in_queue(sim, node, NULL, NULL)
    return <Job*>queue.ranked.first.item if features & RANKED else queue.fifo.first


cdef Job* best_in_queue(Sim* sim, Node* node, JobTest is_eligible, Job* like) noexcept nogil:
    """The first in a ranked queue of the jobs that pass a test, if there is one, and that have a
    request equal to that of `like`, if given. NULL if none does."""
    cdef Queue* queue = queue_of(node)
    cdef Entry* entry = queue.ranked.first
    cdef Job* best = NULL
    cdef Job* job
    cdef double key, lowest = INFINITY
    cdef bint is_alone
    while entry != NULL:
        job = sim.scanned = <Job*>entry.item
        if (like == NULL or have_equal_requests(job, like)) and (
            is_eligible == NULL or is_eligible(sim, node, job)
        ):
            # A pre-empted job has a key below 0, and goes first. A job alone needs no key.
            is_alone = best == NULL and entry.next == NULL
            if not node.features & RESCANS or entry.key < 0 or is_alone:
                best = job
                break
            key = evaluate_rule(sim, queue.key, node, job)
            if not is_number(key):
                abort_at(sim, NOT_A_NUMBER, node, key, queue.key)
            if best == NULL or key < lowest:
                best, lowest = job, key
        entry = entry.next
    sim.scanned = NULL
    return best


cdef void join_queue(Sim* sim, Node* node, Job* job) noexcept nogil:
    """The whole of joining, for all nodes but servers, which do it in steps."""
    if not node.features & RANKED:
        append(&queue_of(node).fifo, job)
        return
    cdef double deadline = draw_deadline(sim, node, job, node.features)
    cdef double key = key_in_queue(sim, node, job)
    full(job).place = add_entry(sim, &queue_of(node).ranked, key, next_sequence(sim), job)
    if node.features & RENEGES:
        start_patience(sim, node, job, deadline)


cdef inline void leave_queue(
    Sim* sim, Node* node, Job* job, bint has_turn, int features
) noexcept nogil:
    """Take a job out. Unless the queue is ranked, it is the first."""
    cdef Queue* queue = queue_of(node)
    if not features & RANKED:
        pop_first(&queue.fifo)
        return
    if full(job).timer >= 0:
        cancel(sim, WORK_ENDS, full(job).timer)
        heap_release(heap_of(sim, WORK_ENDS), full(job).timer)
        full(job).timer = -1
    if features & RENEGES and queue.untested == full(job).place:
        queue.untested = queue.untested.next
    if queue.discipline == BY_RANDOM and has_turn and isnan(full(job).left):
        queue.clock = full(job).place.key
    remove_entry(sim, &queue.ranked, full(job).place)


cdef inline double key_in_queue(Sim* sim, Node* node, Job* job) noexcept nogil:
    """The lowest key goes first, and among equal keys the first come."""
    cdef Queue* queue = queue_of(node)
    if queue.discipline == BY_PRIORITY:
        return -job.priority
    if queue.discipline == BY_SHORTEST:
        return job.service
    if queue.discipline == BY_LOWEST:
        return evaluate_number(sim, queue.key, node, job)
    if queue.discipline == BY_RANDOM:
        # Each job gets an exponential clock. Those have no memory, so any is as likely to be next.
        return queue.clock + evaluate(sim, queue.key, node, job)
    return -<double>sim.sequence if queue.discipline == BY_LIFO else 0


cdef inline double draw_deadline(Sim* sim, Node* node, Job* job, int features) noexcept nogil:
    """Ready a job for a ranked queue, and return when its patience ends. That is drawn even for a
    job that will not wait, so that scenarios stay aligned job by job."""
    full(job).timer, full(job).left, full(job).request = -1, NAN, NULL
    if not features & RENEGES:
        return 0
    if features & JOCKEYS and job == sim.jockey.job and sim.jockey.deadline >= 0:
        return sim.jockey.deadline
    if queue_of(node).patience == NULL:
        return INFINITY
    return sim.now + evaluate(sim, queue_of(node).patience, node, job)


cdef void start_patience(Sim* sim, Node* node, Job* job, double deadline) noexcept nogil:
    cdef Queue* queue = queue_of(node)
    if rarely(queue.newcomers != NULL):
        if queue.untested == NULL or precedes(full(job).place, queue.untested):
            queue.untested = full(job).place
        wake_condition(sim, queue.newcomers)
    if deadline == INFINITY:
        return
    if not deadline > sim.now:
        no_time_passes(sim, deadline - sim.now, node, NULL)
    full(job).timer = new_timer(sim, WORK_ENDS, renege, job)
    set_work_timer(sim, full(job).timer, deadline, LATE)


cdef void renege(Sim* sim, void* target, int32_t _) noexcept nogil:
    cdef Job* job = <Job*>target
    cdef Node* node = job.node
    queue_of(node).reneged += 1
    node.type.give_up(sim, node, job, RENEGED)
    send_aside(sim, node, job, queue_of(node).renege_route)
    if node.features & JOCKEYS:
        invite_jockey(sim, node)


cdef bint test_all_waiting(Sim* sim, Condition* condition) noexcept nogil:
    queue_of(condition.node).untested = queue_of(condition.node).ranked.first
    return test_untested(sim, condition)


cdef bint test_untested(Sim* sim, Condition* condition) noexcept nogil:
    """Each waiting job for which the condition of `renege` holds leaves."""
    cdef Queue* queue = queue_of(condition.node)
    cdef int64_t before = queue.reneged
    cdef Job* job
    cdef bint leaves
    while queue.untested != NULL:
        job = <Job*>queue.untested.item
        queue.untested = queue.untested.next
        if not isnan(full(job).left):
            continue
        sim.scanned = job
        leaves, sim.scanned = holds(sim, condition, job), NULL
        if leaves:
            stand_still(sim, condition.node)
            sim.moved += 1
            renege(sim, job, -1)
        elif not queue.renege_when.reads_job:
            queue.untested = NULL
    return queue.reneged != before


cdef bint balks(Sim* sim, Node* node, Job* job) noexcept nogil:
    cdef Queue* queue = queue_of(node)
    if not node.type.has_queue or queue.balk_chance == NULL:
        return False
    cdef double chance = evaluate_number(sim, queue.balk_chance, node, job)
    return evaluate(sim, queue.balk_draw, node, job) < chance


cdef inline Value* overflow_of(Node* node) noexcept nogil:
    if node.features & LOOKS_AHEAD and node.type.has_queue:
        return queue_of(node).overflow_route
    return NULL


cdef void turn_away(Sim* sim, Node* node, Job* job, Outcome outcome) noexcept nogil:
    cdef Queue* queue = queue_of(node)
    queue.arrived += 1
    note_change(sim, node)
    queue.balked += outcome == BALKED
    queue.overflowed += outcome == OVERFLOWED
    log_passage(sim, node, job, outcome, sim.now)
