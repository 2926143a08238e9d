# Reading the table of groups. Lowering gives one only for a model on its allow-list.

cdef enum:
    BLOCK_FEATURES = (
        SETS | OBSERVED | MAKES_JOBS | SENDS_IN_ORDER | LOOKS_AHEAD | PASSABLE | FULL_JOBS
        | JOB_SERVICE | SCHEDULED | UNITS_CAN_BLOCK | RANKED | RENEGES | LIMITED | BREAKS
    )


cdef int read_blocks(Reader reader, rows, bint is_rationed) except -1:
    """Each row is (kind of group, its nodes, for each node of a cycle its senders there)."""
    cdef Sim* sim = reader.sim
    cdef Blocks* blocks = <Blocks*>reserve(reader, 1, sizeof(Blocks))
    cdef int32_t i
    rows = tuple(rows)
    blocks.flows = <Flow*>reserve(reader, sim.node_count, sizeof(Flow))
    blocks.sources = <Flow**>reserve(reader, sim.node_count, sizeof(Flow*))
    blocks.groups = <FlowGroup*>reserve(reader, length(rows, 1), sizeof(FlowGroup))
    blocks.gauges = <Changes*>reserve(reader, sim.gauge_count, sizeof(Changes))
    sim.blocks, blocks.is_rationed = blocks, is_rationed
    blocks.has_jobs = reader.uses_steps or sim.attribute_count > 0
    probes = {<size_t>sim.plan.probes[i].target: i + 1 for i in range(sim.plan.probe_count)}
    open_columns(blocks, &blocks.spare, 2)
    open_changes(blocks, &blocks.wip, probes.get(<size_t>&sim.wip.value, 0))
    for i in range(sim.gauge_count):
        open_changes(blocks, &blocks.gauges[i], probes.get(<size_t>&sim.gauges[i].level.value, 0))
    for row in rows:
        read_group(reader, &blocks.groups[blocks.group_count], row)
        blocks.group_count += 1
    for i in range(sim.node_count):
        require(blocks.flows[i].node != NULL, "a node is in no group")
        open_flow(reader, &blocks.flows[i], probes)
    return 0


cdef void open_changes(Blocks* blocks, Changes* changes, int32_t probe) noexcept:
    open_columns(blocks, &changes.ups.rows, 2)
    open_columns(blocks, &changes.downs.rows, 2)
    changes.probe = probe


cdef int read_group(Reader reader, FlowGroup* group, row) except -1:
    cdef Sim* sim = reader.sim
    cdef Machine* machines = NULL
    cdef Node* node
    cdef Flow* flow
    cdef int32_t j, k
    kind, nodes, senders = row
    group.kind, group.count = member("GroupKind", "group_" + kind), length(nodes, 1)
    group.flows = <Flow**>reserve(reader, group.count, sizeof(Flow*))
    if group.kind == GROUP_LINE:
        machines = <Machine*>reserve(reader, group.count, sizeof(Machine))
    for j in range(group.count):
        node = node_at(reader, nodes[j])
        flow = group.flows[j] = flow_of(sim, node)
        require(flow.node == NULL, "a node is in two groups")
        require(not node.features & ~BLOCK_FEATURES, "a node is beyond the block engine")
        flow.node, flow.group = node, group
        require(fits_group(node, group, j), "a node does not fit its group")
        if group.kind == GROUP_LINE and node.type == SERVER:
            require(not node.features & LIMITED or node.places <= MOST_PLACES, "a queue is long")
            flow.machine, machines[j].flow = &machines[j], flow
        elif group.kind == GROUP_CYCLE:
            flow.sender_count = length(senders[j], 1)
            flow.senders = <Flow**>reserve(reader, flow.sender_count, sizeof(Flow*))
            for k in range(flow.sender_count):
                flow.senders[k] = flow_of(sim, node_at(reader, senders[j][k]))
    return 0


cdef bint fits_group(Node* node, const FlowGroup* group, int32_t place) noexcept:
    if node.features & RENEGES and queue_of(node).patience == NULL:
        return False
    if group.kind == GROUP_CYCLE:
        return node.type == SERVER or node.type == JUNCTION
    if group.kind == GROUP_NODE or node.type == SERVER:
        return True
    return place == 0 and group.count > 1 and node.type == SOURCE and (<Source*>node).is_drawn


cdef int open_flow(Reader reader, Flow* flow, dict probes) except -1:
    cdef Blocks* blocks = reader.sim.blocks
    cdef Node* node = flow.node
    cdef Value* time = NULL
    open_columns(blocks, &flow.inbox.rows, 3 if node.type == SINK else 2)
    open_columns(blocks, &flow.ends, 5 if node.type == SERVER else 3)
    if flow.sender_count:
        open_columns(blocks, &flow.outside.rows, 2)
    if node.features & (MAKES_JOBS | RENEGES) or node.type == DELAY:
        open_columns(blocks, &flow.pending, 3)
    if node.features & MAKES_JOBS:
        time = (<Source*>node).gap.value
        require(time == NULL or needs_no_job(time) or node.type == BURST, "a gap needs a job")
        blocks.sources[blocks.source_count] = flow
        blocks.source_count += 1
        blocks.has_jobs |= (<Source*>node).is_crowd or (<Source*>node).init != NULL
    elif node.type == DELAY:
        time, flow.present_probe = (<Delay*>node).time, probes.get(<size_t>&node.level.value, 0)
    elif node.type == SERVER:
        time = (<Server*>node).service.value
        flow.waiting_probe = probes.get(<size_t>&node.waiting, 0)
        flow.present_probe = probes.get(<size_t>&node.present, 0)
    else:
        require(node.type == SINK or node.type == JUNCTION, "a node is beyond the block engine")
    flow.has_constant_time = time != NULL and time.form == CONSTANT
    if not node.features & JOB_SERVICE:
        open_supply(reader, &flow.times, time)
    if node.route != NULL:
        require(leads_on(node.route, node), "a route is beyond the block engine")
    if node.features & RENEGES:
        require(leads_on(queue_of(node).renege_route, node), "a route is beyond the block engine")
    if node.route != NULL and is_fork(node.route):
        open_supply(reader, &flow.chances, node.route.subject)
    if node.type == SERVER:
        open_server(reader, flow)
    blocks.has_jobs |= reads_jobs(node, time)
    return 0


cdef bint leads_on(const Value* route, const Node* sender) noexcept:
    """Whether every leaf is `next` or another node."""
    cdef int32_t i
    if route.form < MIX:
        return route.form == NEXT or (route.form == TARGET and route.node != sender)
    for i in range(route.count):
        if not leads_on(route.branches[i], sender):
            return False
    return route.otherwise == NULL or leads_on(route.otherwise, sender)


cdef int open_server(Reader reader, Flow* flow) except -1:
    cdef Blocks* blocks = reader.sim.blocks
    cdef Node* node = flow.node
    cdef bint is_simple = flow.times.value != NULL and not node.features & (SCHEDULED | RENEGES)
    cdef bint is_single = is_simple and (<Server*>node).duty.base_staff == 1
    open_columns(blocks, &flow.starts, 3)
    require(is_single or flow.group.kind == GROUP_NODE, "a server is beyond its group")
    if flow.machine != NULL:
        open_columns(blocks, &flow.machine.leaves, 2)
        open_columns(blocks, &flow.machine.failures, 3)
        open_columns(blocks, &flow.machine.repairs, 3)
    elif not is_single:
        flow.desk = <Desk*>reserve(reader, 1, sizeof(Desk))
        if heap_open(&flow.desk.ends) < 0:
            raise MemoryError
        flow.desk.is_simple = is_simple
        open_columns(blocks, &flow.reneged, 3)
        open_supply(reader, &flow.desk.patience, queue_of(node).patience)
    return 0


cdef bint reads_jobs(Node* node, const Value* time) noexcept:
    cdef const Value* values[4]
    cdef Observer* observer
    cdef int i
    values[0], values[1], values[2], values[3] = time, node.route, NULL, NULL
    if node.features & RENEGES:
        values[2], values[3] = queue_of(node).patience, queue_of(node).renege_route
    for i in range(4):
        if values[i] != NULL and not needs_no_job(values[i]):
            return True
    for i in range(MOMENT_COUNT):
        observer = node.observers[i]
        while observer != NULL:
            if observer.kind >= 0 or (observer.parts != NULL and not observer.parts.every):
                return True
            observer = observer.next
    return node.changes != NULL or node.by_kind != NULL or node.features & JOB_SERVICE


cdef void close_blocks(Sim* sim) noexcept nogil:
    cdef Columns* rows = sim.blocks.columns
    cdef int32_t i
    while rows != NULL:
        free(rows.time)
        rows = rows.older
    for i in range(sim.node_count):
        if sim.blocks.flows[i].desk != NULL:
            heap_close(&sim.blocks.flows[i].desk.ends)
            free(sim.blocks.flows[i].desk.seats.items)
