# Trips: a node with `via` has a carrier, a fleet or a belt, take its jobs to their destinations.
#
# The destination is chosen as ever. The job then enters the carrier instead, with its trip written
# on it, and asks its destination for room only when it has arrived.

cdef enum:
    NO_TRIP = -1
    NO_STOP = -1

# Where a carrier stops for each of the model's places that it serves.
cdef struct Stops:
    double* places  # ascending
    double* numbers
    int32_t count
    int32_t otherwise


cdef int read_stops(Reader reader, Node* node, dict row, int32_t stop_count) except -1:
    """The row has (places, their stops, the stop for any other place)."""
    cdef Stops* stops = <Stops*>reserve(reader, 1, sizeof(Stops))
    cdef int32_t count, i
    places, listed, otherwise = row.pop("stops", ((), (), NO_STOP))
    stops.places = ascending(reader, places, &stops.count)
    stops.numbers = amounts(reader, listed, &count)
    require(count == stops.count, "a place has no stop")
    for i in range(count):
        require(stops.numbers[i] < stop_count, "a stop is out of range")
    stops.otherwise, node.stops = whole(otherwise, NO_STOP, stop_count - 1), stops
    return 0


cdef int read_via(Reader reader, Node* node, dict row) except -1:
    """The route is wrapped in a `first` of one branch, which makes every job look ahead."""
    node.place = whole(row.pop("place", -1), -1, MOST_ITEMS)
    if "via" not in row:
        return 0
    require(node.route != NULL, "a node without a route has a carrier")
    node.via = node_at(reader, row.pop("via"))
    require(node.via.type.is_carrier, "a carrier carries nothing")
    cdef Value* route = <Value*>reserve(reader, 1, sizeof(Value))
    route.form, route.count, route.index, route.is_route = FIRST, 1, node.route.index, True
    route.branches = <Value**>reserve(reader, 1, sizeof(Value*))
    route.branches[0] = node.route
    node.route, node.target, node.targets.value = route, NULL, NULL
    return 0


cdef int32_t stop_for(Node* carrier, Node* node, int32_t otherwise) noexcept nogil:
    cdef int32_t index = find_key(carrier.stops.places, carrier.stops.count, node.place)
    return otherwise if index < 0 else <int32_t>carrier.stops.numbers[index]


cdef inline bint is_on_trip(Job* job) noexcept nogil:
    return full(job).trip.destination != NO_TRIP


cdef inline Node* destination_of(Sim* sim, Job* job) noexcept nogil:
    return sim.nodes[full(job).trip.destination] if is_on_trip(job) else NULL


cdef inline int32_t drop_of(Sim* sim, Node* carrier, Job* job) noexcept nogil:
    return stop_for(carrier, destination_of(sim, job), carrier.stops.otherwise)


cdef inline bint is_on_the_way(Node* origin, Node* node) noexcept nogil:
    """A junction that is at none of the carrier's places only helps to choose the destination."""
    return (
        node.type == JUNCTION and node.via == NULL
        and stop_for(origin.via, node, NO_STOP) == NO_STOP
    )


cdef bint needs_trip(Sim* sim, Node* origin, Node* destination) noexcept nogil:
    if destination.place == origin.place:
        return False
    if stop_for(origin.via, destination, origin.via.stops.otherwise) != NO_STOP:
        return True
    if destination.type != SINK:
        abort_run(sim, NOT_A_STOP, origin, destination.index)
    return False


cdef Hop* plan_trip(
    Sim* sim, PendingMove* move, Hop* parent, Node* origin, Node* destination, bint needs_room
) noexcept nogil:
    """Under `first`, a destination is chosen only while it has room."""
    if needs_room:
        parent = add_hop(sim, move, parent, destination, AWAITS)
    parent = add_preview(sim, move, parent, origin.via, TAKES_TRIP)
    full(parent.job).trip = Trip(stop_for(origin.via, origin, 0), destination.index)
    return parent


cdef bint takes_jobs_now(Sim* sim, Node* node) noexcept nogil:
    return has_room(sim, node, NULL) or overflow_of(node) != NULL


cdef Node* refusing_destination(Sim* sim, Hop* leaf) noexcept nogil:
    """The node whose want of room keeps a job from setting out, if any."""
    cdef Hop* hop = leaf.parent
    while hop != NULL and (hop.kind != AWAITS or takes_jobs_now(sim, hop.node)):
        hop = hop.parent
    return NULL if hop == NULL else hop.node


cdef Node* end_trip(Sim* sim, Node* carrier, Job* job) noexcept nogil:
    """As `find_destination`, for a job that leaves a carrier."""
    cdef Node* destination = destination_of(sim, job)
    if destination == NULL:
        return find_destination(sim, carrier, job)
    full(job).trip.destination = NO_TRIP
    if carrier.on_leave != NULL:
        return plan_move(sim, carrier, job, NULL, destination, carrier.on_leave)
    return try_node(sim, carrier, job, destination)


cdef double whole_if_near(double ticks) noexcept nogil:
    """A time that was worked out from a length and a speed is a whole tick if it is on paper."""
    cdef double nearest = floor(ticks + 0.5)
    return nearest if fabs(ticks - nearest) <= 4e-15 * ticks else ticks
