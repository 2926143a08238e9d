# The hot paths, which go round the table of operations so that a job's way can be inlined.
#
# The server's functions are written once, and take its features as an argument. They are inlined
# once with none, once for each set below, and once with all. A feature outside these sets therefore
# costs the common servers nothing.

cdef enum:
    LINE_FEATURES = LIMITED | UNITS_CAN_BLOCK | BREAKS
    SHOP_FEATURES = JOB_SERVICE | OBSERVED
    FIFO_FEATURES = LINE_FEATURES | SHOP_FEATURES  # a freed unit takes the next job at once
    SHIFT_FEATURES = LINE_FEATURES | SCHEDULED | PAUSES
    DESK_FEATURES = LIMITED | UNITS_CAN_BLOCK | SCHEDULED | RANKED | RENEGES | OBSERVED

# Which inlined copy serves a node.
cdef enum Path:
    BASIC_SERVER
    LINE_SERVER
    SHOP_SERVER
    SHIFT_SERVER
    DESK_SERVER
    BASIC_SINK
    GENERAL


cdef void choose_path(Node* node) noexcept nogil:
    if node.type == SERVER and not node.features & ~LINE_FEATURES:
        node.path = LINE_SERVER if node.features else BASIC_SERVER
    elif node.type == SERVER and not node.features & ~SHOP_FEATURES:
        node.path = SHOP_SERVER
    elif node.type == SERVER and not node.features & ~SHIFT_FEATURES:
        node.path = SHIFT_SERVER
    elif node.type == SERVER and not node.features & ~DESK_FEATURES:
        node.path = DESK_SERVER
    else:
        node.path = BASIC_SINK if node.type == SINK and not node.features else GENERAL


cdef inline bint has_room(Sim* sim, Node* node, Job* job) noexcept nogil:
    if node.path == LINE_SERVER:
        return node.waiting < node.places or units_that_are(<Server*>node, FREE) > 0
    return not node.features & LIMITED or node.type.has_room(sim, node, job)


cdef inline void deliver(Sim* sim, Node* node, Job* job) noexcept nogil:
    """The job enters. No node sends a job on from here, so calls never nest deeply."""
    if node.path == BASIC_SERVER:
        enter_server(sim, <Server*>node, job, 0)
    elif node.path == BASIC_SINK:
        enter_sink(sim, <Sink*>node, job, 0)
    elif node.path == LINE_SERVER:
        enter_line_server(sim, <Server*>node, job)
    elif node.path == SHOP_SERVER:
        enter_shop_server(sim, <Server*>node, job)
    elif node.path == SHIFT_SERVER:
        enter_shift_server(sim, <Server*>node, job)
    elif node.path == DESK_SERVER:
        enter_desk_server(sim, <Server*>node, job)
    else:
        enter_node(sim, node, job)


cdef void deliver_to(Sim* sim, Node* node, Job* job) noexcept nogil:
    """`deliver`, where it is not worth inlining."""
    deliver(sim, node, job)


cdef void enter_line_server(Sim* sim, Server* server, Job* job) noexcept nogil:
    enter_server(sim, server, job, server.node.features & LINE_FEATURES)


cdef void enter_shop_server(Sim* sim, Server* server, Job* job) noexcept nogil:
    enter_server(sim, server, job, server.node.features & SHOP_FEATURES)


cdef void enter_shift_server(Sim* sim, Server* server, Job* job) noexcept nogil:
    enter_server(sim, server, job, server.node.features & SHIFT_FEATURES)


cdef void enter_desk_server(Sim* sim, Server* server, Job* job) noexcept nogil:
    enter_server(sim, server, job, server.node.features & DESK_FEATURES)


cdef inline void dispatch_arrival(Sim* sim, void* source) noexcept nogil:
    jobs_arrive(sim, <Source*>source)


cdef inline void dispatch_service_end(Sim* sim, void* owner, void* unit) noexcept nogil:
    cdef Server* server = <Server*>owner
    if server.node.path == BASIC_SERVER:
        end_service(sim, server, <Unit*>unit, 0)
    elif server.node.path == LINE_SERVER:
        end_line_service(sim, server, <Unit*>unit)
    elif server.node.path == SHOP_SERVER:
        end_shop_service(sim, server, <Unit*>unit)
    elif server.node.path == SHIFT_SERVER:
        end_shift_service(sim, server, <Unit*>unit)
    elif server.node.path == DESK_SERVER:
        end_desk_service(sim, server, <Unit*>unit)
    else:
        end_any_service(sim, server, <Unit*>unit)


cdef void end_line_service(Sim* sim, Server* server, Unit* unit) noexcept nogil:
    end_service(sim, server, unit, server.node.features & LINE_FEATURES)


cdef void end_shop_service(Sim* sim, Server* server, Unit* unit) noexcept nogil:
    end_service(sim, server, unit, server.node.features & SHOP_FEATURES)


cdef void end_shift_service(Sim* sim, Server* server, Unit* unit) noexcept nogil:
    end_service(sim, server, unit, server.node.features & SHIFT_FEATURES)


cdef void end_desk_service(Sim* sim, Server* server, Unit* unit) noexcept nogil:
    end_service(sim, server, unit, server.node.features & DESK_FEATURES)


cdef void end_any_service(Sim* sim, Server* server, Unit* unit) noexcept nogil:
    end_service(sim, server, unit, server.node.features)
