# The table of nodes. Each type reads its own fields, and a node's features follow from them.

cdef int create_nodes(Reader reader, tuple rows) except -1:
    """Nodes come first, as blanks, because values and other nodes point to them."""
    cdef Sim* sim = reader.sim
    cdef NodeType* type
    cdef Node* node
    sim.nodes = <Node**>reserve(reader, length(rows, 0), sizeof(Node*))
    for row in rows:
        type = <NodeType*><size_t>TYPES_BY_NAME[row["type"]]
        node = <Node*>reserve(reader, 1, type.size)
        node.type, node.features, node.index = type, type.features, sim.node_count
        node.goal, node.places, node.most_available = -1, INT64_MAX, -1
        sim.nodes[sim.node_count] = node
        sim.node_count += 1
    return 0


cdef int read_nodes(Reader reader, tuple rows) except -1:
    """Resources are read first, because a node that needs one looks at its settings."""
    cdef Node** nodes = reader.sim.nodes
    cdef int32_t i
    for is_resource in (True, False):
        for i in range(reader.sim.node_count):
            if (nodes[i].type == RESOURCE) == is_resource:
                read_node(reader, nodes[i], fields_of(rows[i]))
    return 0


cdef int read_node(Reader reader, Node* node, dict row) except -1:
    cdef NodeType* type = node.type
    row.pop("type")
    if type.has_route:
        node.route = route_at(reader, row.pop("to"))
        node.target = node.route.node if node.route.form == TARGET else NULL
        node.targets.value = node.route if node.route.sampler != NULL else NULL
    node.on_enter = read_action(reader, node, row, "on_enter")
    node.on_leave = read_action(reader, node, row, "on_leave")
    if node.on_leave != NULL:
        node.target, node.targets.value = NULL, NULL
    read_via(reader, node, row)
    node.changes = read_assignments(reader, row.pop("set", ()), True)
    if node.changes != NULL and not type.sets_on_exit:
        node.features |= SETS
    if row.pop("logged", False):
        reader.sim.log.is_on = True
        node.features |= OBSERVED | LOGGED
    if type.has_queue:
        attach(reader, &queue_of(node).waits, None)
    tallies = fields_of(row.pop("tallies", {}))
    for name, offset in NODE_TALLIES[TYPE_NAMES[<size_t>type]].items():
        attach(reader, <SampleBuffer*>(<char*>node + <size_t>offset), tallies.pop(name, None))
    if type.read != NULL:
        type.read(reader, node, row)
    return require_all_read(row | tallies)
