# The resource: people or tools that other nodes request. No job is sent to it.

cdef struct Resource:
    Node node           # its level is the amount in use
    int64_t in_use
    int64_t capacity
    int64_t base_capacity
    Level capacity_level
    Ordered queues      # of requests, by the best of each
    Ordered holders     # services that may be pre-empted, the first victim first
    double lowest_rank  # that is granted, while a finishing unit's next job has yet to ask
    bint overtake
    bint has_empty_needs  # a request may be for none of it
    Interruption preempt
    int64_t preemptions
    Need* needs
    Level overtime      # what is in use beyond the capacity
    Node* last_subscriber
    Signal has_spare    # for the nodes that may have refused a job for the lack of it


cdef int read_resource(Reader reader, Node* node, dict row) except -1:
    cdef Resource* resource = <Resource*>node
    resource.base_capacity = whole(row.pop("capacity"), 0, MOST_ITEMS)
    node.timetable = read_timetable(reader, row.pop("schedule", None), 0, MOST_ITEMS)
    resource.overtake, node.most_available = row.pop("overtake", True), MOST_ITEMS
    resource.preempt = member("Interruption", row.pop("preempt", "never"))
    if "watched_capacity" in row:
        node.condition = read_level_condition(
            reader, node, row.pop("watched_capacity"), follow_capacity
        )
        node.condition.holds_jobs = has_requests
    return 0


cdef Resource* empty_resource(Reader reader) except NULL:
    """A job that needs nothing asks for none of this, and so takes its turn like any other."""
    cdef Resource* resource = <Resource*>reserve(reader, 1, sizeof(Resource))
    resource.node.type, resource.node.index, resource.overtake = RESOURCE, -1, True
    return resource


cdef void reset_resource(Sim* sim, Node* node) noexcept nogil:
    cdef Resource* resource = <Resource*>node
    resource.in_use, resource.lowest_rank = 0, -INFINITY
    resource.capacity = available_at_start(sim, node, resource.base_capacity)
    resource.capacity_level.value, resource.overtime.value = resource.capacity, 0
    ordered_clear(&resource.queues)
    ordered_clear(&resource.holders)


cdef void set_capacity(Sim* sim, Node* node, int64_t capacity) noexcept nogil:
    (<Resource*>node).capacity = capacity
    level_set(&(<Resource*>node).capacity_level, sim.now, capacity)
    count_overtime(sim, <Resource*>node)
    wake(sim, &node.waiter, GRANT_REQUESTS)
    note_change(sim, node)


cdef void return_resource(Sim* sim, Node* node, int64_t amount) noexcept nogil:
    """A negative amount is taken."""
    (<Resource*>node).in_use -= amount
    level_set(&node.level, sim.now, (<Resource*>node).in_use)
    if rarely((<Resource*>node).overtime.value > 0):
        count_overtime(sim, <Resource*>node)
    wake(sim, &node.waiter, GRANT_REQUESTS)
    note_change(sim, node)


cdef bint follow_capacity(Sim* sim, Condition* condition) noexcept nogil:
    cdef int64_t capacity = evaluate_count(sim, condition.value, condition.node, NULL)
    if capacity == (<Resource*>condition.node).capacity:
        return False
    set_capacity(sim, condition.node, capacity)
    return True


cdef bint has_requests(Sim* sim, Node* node) noexcept nogil:
    """Also those of jobs that a full node has refused for the lack of the resource."""
    cdef Subscription* user = (<Resource*>node).has_spare.first
    while user != NULL and (<Node*>user.waiter).first_refused == NULL:
        user = user.next
    return (<Resource*>node).queues.first != NULL or (user != NULL and not spare(sim, node, NULL))


cdef double amount_in_use(Sim* sim, Node* node, Job* _) noexcept nogil:
    return (<Resource*>node).in_use


cdef double capacity_of(Sim* sim, Node* node, Job* _) noexcept nogil:
    return (<Resource*>node).capacity


cdef double spare(Sim* sim, Node* node, Job* _) noexcept nogil:
    return max((<Resource*>node).capacity - (<Resource*>node).in_use, 0)


cdef void count_overtime(Sim* sim, Resource* resource) noexcept nogil:
    level_set(&resource.overtime, sim.now, max(resource.in_use - resource.capacity, 0))


cdef double resource_hours(Sim* sim, void* target) noexcept nogil:
    cdef Resource* resource = <Resource*>target
    cdef double regular = level_area(&resource.capacity_level, sim.now)
    return in_units(sim, regular + level_area(&resource.overtime, sim.now))


cdef double resource_utilization(Sim* sim, void* target) noexcept nogil:
    cdef Resource* resource = <Resource*>target
    cdef double capacity = level_average(sim, &resource.capacity_level)
    return ratio(level_average(sim, &resource.node.level), capacity)


cdef void add_turn_waits(Sim* sim, Node* node) noexcept nogil:
    """Where nobody may overtake, a queue of requests also waits on the one ahead."""
    cdef Entry* entry = (<Resource*>node).queues.first
    cdef int64_t ahead = CAN_MOVE
    cdef RequestQueue* queue
    while entry != NULL and not (<Resource*>node).overtake:
        queue, entry = <RequestQueue*>entry.item, entry.next
        if keeps_its_turn(queue):
            vertex_at(sim, queue.vertex).lacks += 1
            add_wait(sim, queue.vertex, ahead, 1, requested_since(queue))
            ahead = queue.vertex


cdef bint keeps_its_turn(RequestQueue* queue) noexcept nogil:
    """Whether its best request is never withdrawn, nor passed by a later one of its own."""
    cdef Demand* demand = queue.demand
    cdef int changeable = RENEGES | JOCKEYS | SCHEDULED | BREAKS | PREEMPTS
    cdef int32_t i
    for i in range(queue.count):
        if queue.needs[i].priority.form != CONSTANT:
            return False
    if demand.chooses:
        return False
    return demand.is_for_repair or not demand.node.features & changeable


cdef double requested_since(RequestQueue* queue) noexcept nogil:
    cdef void* item = queue.requests.first.item
    if queue.demand.is_for_repair:
        return (<Countdown*>item).wear.failed_at
    return (<Job*>item).entered


cdef void note_resource_states(Sim* sim, Node* node) noexcept nogil:
    """Its first two figures, which are the capacity and what is in use."""
    cdef Figure* figures = node.type.figures
    cdef int i
    for i in range(2):
        note_level(sim, node, i, figures[i].read(sim, <char*>node + figures[i].offset))


cdef Resource a_resource
cdef NodeType* RESOURCE = node_type("resource", &a_resource, sizeof(Resource), 0)
RESOURCE.note_states = note_resource_states
RESOURCE.has_route, RESOURCE.enter, RESOURCE.add_waits = False, NULL, add_turn_waits
RESOURCE.read, RESOURCE.reset, RESOURCE.take_back = read_resource, reset_resource, return_resource
RESOURCE.set_available = RESOURCE.adjust = set_capacity
cleared_level(RESOURCE, &a_resource.capacity_level)
cleared_level(RESOURCE, &a_resource.overtime)
figure(RESOURCE, "capacity", "count", read_count, &a_resource.capacity)
figure(RESOURCE, "in_use", "count", read_count, &a_resource.in_use)
figure(RESOURCE, "average_capacity", "count", level_average, &a_resource.capacity_level)
figure(RESOURCE, "average_in_use", "count", level_average, &a_resource.node.level)
figure(RESOURCE, "peak_in_use", "count", level_highest, &a_resource.node.level)
figure(RESOURCE, "utilization", "share", resource_utilization, &a_resource)
counter(RESOURCE, "preemptions", &a_resource.preemptions)
figure(RESOURCE, "hours", "time", resource_hours, &a_resource)
state(RESOURCE, "in_use", amount_in_use)
state(RESOURCE, "free", spare)
state(RESOURCE, "capacity", capacity_of)
series(RESOURCE, "in_use", "in_use")
