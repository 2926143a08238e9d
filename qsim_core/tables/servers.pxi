# The rows of servers, and of what they share with other nodes: resources and breakdowns.

DISCIPLINES = ("fifo", "lifo", "priority", "random", "shortest", "lowest")
INTERRUPTIONS = (None, "resume", "restart", "resample")


cdef int read_server(Reader reader, Server* server, dict row) except -1:
    cdef Node* node = &server.node
    server.base_staff = whole(row["units"], 1, MOST_UNITS)
    server.initial = whole(row.get("initial", 0), 0, INT64_MAX)
    server.service.value = number_if_any(reader, row.get("duration"))
    server.own_service = number_if_any(reader, row.get("own_service"))
    require(server.service.value != NULL or server.own_service != NULL, "a server has no service")
    if server.own_service != NULL:
        require(server.own_service.form == ATTRIBUTE, "a job's own service is no attribute")
        node.features |= OWN_SERVICE
    attach(reader, &server.waits, row.get("wait"))
    attach(reader, &server.services, row.get("service"))
    attach(reader, &server.responses, row.get("response"))
    node.timetable = read_timetable(reader, row.get("timetable"), MOST_UNITS)
    server.by_shift = row.get("by_shift")
    if node.timetable != NULL or node.type == SHARER or row.get("adjustable"):
        node.features |= SCHEDULED | STALLS
    if "leaves" in row:
        read_leaves(reader, server, row["leaves"])
    if "balk" in row:
        chance, draw, route = row["balk"]
        server.balk_chance, server.balk_draw = number_at(reader, chance), number_at(reader, draw)
        server.balk_route = route_at(reader, route)
        node.features |= INDIRECT
    if "overflow" in row:
        server.overflow = route_at(reader, row["overflow"])
        node.features |= INDIRECT
    if node.type == SERVER:
        read_units(reader, server, row)
        read_line(reader, server, row)
    return 0


cdef int read_leaves(Reader reader, Server* server, junctions) except -1:
    cdef int32_t i
    read_node_set(reader, &server.leaves, junctions, JUNCTION)
    server.node.features |= LEAVES
    for i in range(server.leaves.count):
        (<Junction*>server.leaves.nodes[i]).is_room = True
    return 0


cdef int read_units(Reader reader, Server* server, dict row) except -1:
    cdef Node* node = &server.node
    cdef int32_t i
    server.on_close = INTERRUPTIONS.index(row.get("on_close"))
    if node.features & SCHEDULED and server.on_close != NEVER:
        node.features |= PAUSES
    server.breakdown = read_breakdown(reader, node, row, server.base_staff)
    server.setup = number_if_any(reader, row.get("setup"))
    if server.setup != NULL:
        node.features |= SETUPS
    if "needs" in row:
        server.claimant = read_claimant(reader, node, FOR_SERVICE, row["needs"])
        node.features |= NEEDS | RANKED
        for i in range(server.claimant.count):
            if server.claimant.needs[i].resource.preempt != NEVER:
                node.features |= VICTIMS | STALLS
    return 0


cdef int read_line(Reader reader, Server* server, dict row) except -1:
    cdef Node* node = &server.node
    server.discipline = DISCIPLINES.index(row.get("discipline", "fifo"))
    if server.discipline != FIFO:
        node.features |= RANKED
    if server.discipline == RANDOM or server.discipline == LOWEST:
        server.ordering = number_at(reader, row["ordering"])
    server.preempt = INTERRUPTIONS.index(row.get("preempt"))
    if server.preempt != NEVER:
        require(server.discipline == BY_PRIORITY, "pre-emption without priorities")
        node.features |= PREEMPTS | VICTIMS | STALLS
    if "renege" in row:
        patience, route = row["renege"]
        server.patience, server.renege_route = number_at(reader, patience), route_at(reader, route)
        node.features |= RENEGES | RANKED
    if node.features & LIMITED and node.features & (PREEMPTS | NEEDS):
        node.features |= PICKY | INDIRECT
    return 0


cdef Breakdown* read_breakdown(Reader reader, Node* node, dict row, int64_t units) except? NULL:
    if "breakdown" not in row:
        return NULL
    cdef Breakdown* breakdown = <Breakdown*>reserve(reader, 1, sizeof(Breakdown))
    life, repair, breakdown.while_busy, needs = row["breakdown"]
    breakdown.life, breakdown.repair = number_at(reader, life), number_at(reader, repair)
    if needs:
        breakdown.crew = read_claimant(reader, node, FOR_REPAIR, needs)
    attach(reader, &breakdown.repairs, row.get("repair"))
    node.features |= BREAKS | STALLS
    reader.sim.run.repairable += units
    return breakdown


cdef int read_resource(Reader reader, Resource* resource, dict row) except -1:
    resource.base_capacity = whole(row["capacity"], 0, MOST_ITEMS)
    resource.node.timetable = read_timetable(reader, row.get("timetable"), MOST_ITEMS)
    resource.overtake, resource.preempt = row["overtake"], INTERRUPTIONS.index(row["preempt"])
    return 0


cdef Claimant* read_claimant(Reader reader, Node* node, Purpose purpose, rows) except NULL:
    """Each row is (resource, amount, priority)."""
    cdef Claimant* claimant = <Claimant*>reserve(reader, 1, sizeof(Claimant))
    cdef Resource* resource
    cdef Need* need
    rows = tuple(rows)
    claimant.node, claimant.purpose = node, purpose
    claimant.needs = <Need*>reserve(reader, length(rows, 1), sizeof(Need))
    for index, amount, priority in rows:
        resource = <Resource*>node_of_type(reader, index, RESOURCE)
        require(resource.needs == NULL or resource.needs.claimant != claimant, "a need repeats")
        need = &claimant.needs[claimant.count]
        need.resource, need.claimant = resource, claimant
        need.amount, need.priority = whole(amount, 1, MOST_ITEMS), number_at(reader, priority)
        need.next, resource.needs = resource.needs, need
        resource.gives_room |= purpose != FOR_REPAIR and node.features & LIMITED != 0
        claimant.count += 1
    claimant.older, reader.sim.claimants = reader.sim.claimants, claimant
    return claimant
