# The table of nodes. A node's features follow from its row.

NODE_TYPES = (
    "source", "burst", "server", "sharer", "delay", "junction", "sink", "resource", "conveyor",
    "agv", "gate", "seize", "release", "split", "join", "combine", "separate",
)

cdef enum:
    # With these alone a job is no more than its first cache line.
    LIGHT_FEATURES = (
        LINE_FEATURES | SCHEDULED | PAUSES | INDIRECT | IN_ORDER | ALL_WAIT | MAKES_JOBS
    )


cdef size_t size_of_node(NodeType type) noexcept:
    cdef size_t[17] sizes = [
        sizeof(Source), sizeof(Source), sizeof(Server), sizeof(Server), sizeof(Delay),
        sizeof(Junction), sizeof(Sink), sizeof(Resource), sizeof(Conveyor), sizeof(Fleet),
        sizeof(Gate), sizeof(Seize), sizeof(Release), sizeof(Split), sizeof(Node), sizeof(Combine),
        sizeof(Node),
    ]
    return sizes[<int>type]


cdef int create_nodes(Reader reader, tuple rows) except -1:
    """Nodes come first, as blanks, because values and other nodes point to them."""
    cdef Sim* sim = reader.sim
    cdef NodeType type
    cdef Node* node
    sim.nodes = <Node**>reserve(reader, length(rows, 0), sizeof(Node*))
    for row in rows:
        type = <NodeType><int>NODE_TYPES.index(row["type"])
        node = <Node*>reserve(reader, 1, size_of_node(type))
        node.type, node.index, node.goal, node.places = type, sim.node_count, -1, INT64_MAX
        sim.nodes[sim.node_count] = node
        sim.node_count += 1
        if type == RESOURCE:
            read_resource(reader, <Resource*>node, row)
    return 0


cdef int read_node(Reader reader, Node* node, dict row) except -1:
    cdef NodeType type = node.type
    if type == RESOURCE:
        return 0
    if type != SINK and type != SPLIT:
        node.route = route_at(reader, row["to"])
        node.target = node.route.node if node.route.form == TARGET else NULL
        node.ways.value = node.route if node.route.sampler != NULL else NULL
    node.changes = read_assignments(reader, row.get("set"), True)
    if node.changes != NULL and type != JOIN and type != SEPARATE:
        node.features |= SETS
    if row.get("logged"):
        reader.sim.log.is_on = True
        node.features |= WATCHED | LOGGED
    if row.get("places") is not None:
        require(type in (SERVER, SHARER, CONVEYOR, FLEET, GATE, SEIZE, COMBINE), "a bad limit")
        node.places = whole(row["places"], 0, INT64_MAX)
        node.features |= LIMITED
    if is_server(node):
        read_server(reader, <Server*>node, row)
    elif type == SOURCE or type == BURST:
        read_source(reader, <Source*>node, row)
    elif type == SINK:
        attach(reader, &(<Sink*>node).cycles, row.get("cycle"))
    elif type == DELAY:
        node.features |= IN_ORDER
        (<Delay*>node).time = number_at(reader, row["duration"])
        attach(reader, &(<Delay*>node).times, row.get("time"))
    elif type == JUNCTION:
        node.features |= INDIRECT
    elif type == GATE:
        node.features |= IN_ORDER | ALL_WAIT | (INDIRECT if node.places == 0 else 0)
        node.timetable = read_timetable(reader, row.get("timetable"), 1)
        (<Gate*>node).opens_first = row["open"]
    else:
        reader.sim.detailed = True
        read_handler(reader, node, row)
    return 0


cdef int read_handler(Reader reader, Node* node, dict row) except -1:
    """The nodes that carry, hold, copy or pack jobs."""
    if node.type == CONVEYOR:
        read_conveyor(reader, <Conveyor*>node, row)
    elif node.type == FLEET:
        read_fleet(reader, <Fleet*>node, row)
    elif node.type == SEIZE:
        node.features |= NEEDS | ALL_WAIT
        (<Seize*>node).claimant = read_claimant(reader, node, FOR_SEIZING, row["needs"])
        attach(reader, &(<Seize*>node).waits, row.get("wait"))
    elif node.type == RELEASE:
        (<Release*>node).resources.count = EVERY_RESOURCE
        if row["resources"] is not None:
            read_node_set(reader, &(<Release*>node).resources, row["resources"], RESOURCE)
    elif node.type == SPLIT:
        read_split(reader, <Split*>node, tuple(row["into"]))
    elif node.type == COMBINE:
        node.features |= ALL_WAIT
        read_combine(reader, <Combine*>node, row)
    if node.features & LIMITED and node.features & ALL_WAIT:
        node.features |= PICKY | INDIRECT
    return 0


cdef int read_source(Reader reader, Source* source, dict row) except -1:
    cdef Timetable* rate = read_timetable(reader, row.get("rate"), INFINITY)
    cdef int32_t i, count = 0
    source.node.features |= MAKES_JOBS | (IN_ORDER if source.node.type == SOURCE else 0)
    source.kind = whole(row["kind"], 0, reader.sim.kind_count - 1)
    source.priority, source.blocks = row["priority"], row.get("blocks")
    source.labels = read_assignments(reader, row.get("labels"), True)
    source.start, source.stop = amount(row.get("start", 0)), amount(row.get("stop", INFINITY))
    source.limit = whole(row.get("limit", INT64_MAX), 0, INT64_MAX)
    if source.node.type == BURST:
        source.gap.value = number_at(reader, row["gap"])
        return 0
    source.batch = number_if_any(reader, row.get("batch"))
    if "times" in row:
        source.times = instants(reader, row["times"], &count)
        source.time_count = count
        return 0
    source.gap.value = number_at(reader, row["gap"])
    source.rate, source.by_gap = rate, rate == NULL
    source.one_by_one = (
        source.batch == NULL and not source.blocks and not source.node.features & LOGGED
    )
    if rate != NULL:
        source.rate_factor = number_at(reader, row["factor"])
        for i in range(rate.count if rate.period > 0 else 0):
            rate.step = i
            source.per_period += rate.values[i] * (step_end(rate) - step_start(rate))
    return 0


cdef int read_conveyor(Reader reader, Conveyor* belt, dict row) except -1:
    require(belt.node.features & LIMITED, "a belt has no slots")
    belt.node.features |= IN_ORDER
    belt.transit, belt.headway = amount(row["transit"]), amount(row["headway"])
    belt.max_rate = row["max_rate"]
    belt.node.timetable = read_timetable(reader, row.get("timetable"), 1)
    belt.breakdown = read_breakdown(reader, &belt.node, row, 1)
    return 0


cdef int read_fleet(Reader reader, Fleet* fleet, dict row) except -1:
    cdef int32_t count
    fleet.size = whole(row["vehicles"], 1, MOST_UNITS)
    fleet.vehicles = <Unit*>reserve(reader, fleet.size, sizeof(Unit))
    fleet.place_count = whole(len(row["travel"]), 1, 40000)
    fleet.travel = amounts(reader, row["travel"], &count)
    require(count == fleet.place_count * fleet.place_count, "travel times are not a square")
    fleet.idle = <Ordered*>reserve(reader, fleet.place_count, sizeof(Ordered))
    fleet.home, fleet.speed = whole(row["home"], 0, fleet.place_count - 1), row["speed"]
    fleet.pick, fleet.drop = number_at(reader, row["pick"]), number_at(reader, row["drop"])
    fleet.load, fleet.unload = number_at(reader, row["load"]), number_at(reader, row["unload"])
    attach(reader, &fleet.waits, row.get("wait"))
    attach(reader, &fleet.trips, row.get("trip"))
    return 0


cdef int read_split(Reader reader, Split* split, tuple routes) except -1:
    cdef int32_t i
    split.count = length(routes, 1)
    split.routes = <Value**>reserve(reader, split.count, sizeof(Value*))
    for i in range(split.count):
        split.routes[i] = route_at(reader, routes[i])
    return 0


cdef int read_combine(Reader reader, Combine* combine, dict row) except -1:
    """Each part is (kind, number); a single part of no kind takes any job."""
    cdef int32_t i, kinds = reader.sim.kind_count
    parts = tuple(row["parts"])
    combine.part_count = length(parts, 1)
    combine.parts = <Part*>reserve(reader, combine.part_count, sizeof(Part))
    if combine.part_count > 1 or parts[0][0] is not None:
        combine.part_of = <int32_t*>reserve(reader, kinds, sizeof(int32_t))
        memset(combine.part_of, -1, kinds * sizeof(int32_t))
    for i in range(combine.part_count):
        kind, wanted = parts[i]
        combine.parts[i].wanted = whole(wanted, 1, MOST_ITEMS)
        if combine.part_of != NULL:
            combine.part_of[whole(kind, 0, kinds - 1)] = i
    combine.timeout = number_if_any(reader, row.get("timeout"))
    combine.pack_labels = read_assignments(reader, row.get("labels"), True)
    return 0
