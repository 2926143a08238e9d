# Resources, and the claims of services, repairs and seize nodes on them.
#
# All the claims of one claimant are for the same amounts, so only its best can be the next to
# be met. A resource therefore ranks claimants, not claims, and passing over those that do not
# fit costs nothing per waiting job. Making a claim and returning a resource only mark it;
# `meet_claims` then grants whatever has become possible, best first.

cdef enum Purpose:
    FOR_SERVICE
    FOR_REPAIR
    FOR_SEIZING

# What becomes of interrupted work.
cdef enum Interruption:
    NEVER
    RESUME
    RESTART
    RESAMPLE

cdef struct Need:
    Entry listing  # among the resource's claimants
    Resource* resource
    Claimant* claimant
    int64_t amount
    Value* priority
    Need* next     # of the same resource
    int64_t vertex

cdef struct Claimant:
    Ordered claims  # keyed by minus the rank, then by age; the items are jobs, or units to repair
    Node* node
    Purpose purpose
    int32_t count
    Need* needs
    bint listed
    int64_t vertex
    Claimant* older  # chains every claimant of the model

cdef struct Resource:
    Node node         # its level is the amount in use
    int64_t in_use
    int64_t capacity
    int64_t base_capacity
    Level capacity_level
    Ordered claimants
    Ordered holders   # services that may be pre-empted, the first victim first
    double floor      # no lower rank is served while a finishing unit's next job has yet to claim
    bint overtake
    Interruption preempt
    int64_t preemptions
    Need* needs
    bint gives_room   # to a node that may refuse jobs
    Resource* next_marked
    bint marked


cdef inline Claimant* claimant_of(Node* node) noexcept nogil:
    return (<Seize*>node).claimant if node.type == SEIZE else (<Server*>node).claimant


cdef void reset_resource(Sim* sim, Resource* resource) noexcept nogil:
    resource.in_use, resource.floor, resource.marked = 0, -INFINITY, False
    resource.capacity = <int64_t>start_timetable(sim, &resource.node, resource.base_capacity)
    resource.capacity_level.value = resource.capacity
    ordered_clear(&resource.claimants)
    ordered_clear(&resource.holders)


cdef void mark(Sim* sim, Resource* resource) noexcept nogil:
    if not resource.marked:
        resource.marked, resource.next_marked = True, sim.marked
        sim.marked = resource


cdef void set_capacity(Sim* sim, Resource* resource, int64_t capacity) noexcept nogil:
    resource.capacity = capacity
    level_set(&resource.capacity_level, sim.now, capacity)
    mark(sim, resource)


cdef void use_resource(Sim* sim, Resource* resource, int64_t amount) noexcept nogil:
    resource.in_use += amount
    level_set(&resource.node.level, sim.now, resource.in_use)
    mark(sim, resource)


cdef void use_needs(Sim* sim, Claimant* claimant, int sign) noexcept nogil:
    cdef int32_t i
    for i in range(claimant.count):
        use_resource(sim, claimant.needs[i].resource, sign * claimant.needs[i].amount)


cdef void set_floor(Sim* sim, Claimant* claimant, double rank) noexcept nogil:
    cdef int32_t i
    for i in range(claimant.count):
        claimant.needs[i].resource.floor = rank
        mark(sim, claimant.needs[i].resource)


cdef double rank_for(Sim* sim, Claimant* claimant, Job* job) noexcept nogil:
    cdef double priority, rank = -INFINITY
    cdef int32_t i
    for i in range(claimant.count):
        priority = number(sim, claimant.needs[i].priority, claimant.node, job)
        rank = max(rank, priority)
    return rank


cdef Entry* make_claim(
    Sim* sim, Claimant* claimant, double rank, int64_t age, void* item
) noexcept nogil:
    cdef Entry* claim = add_entry(sim, &claimant.claims, -rank, age, item)
    sim.claims += 1
    if claim.previous == NULL:
        relist(sim, claimant)
    return claim


cdef void withdraw_claim(Sim* sim, Claimant* claimant, Entry* claim) noexcept nogil:
    cdef bint was_best = claim.previous == NULL
    remove_entry(sim, &claimant.claims, claim)
    sim.claims -= 1
    if was_best:
        relist(sim, claimant)


cdef void relist(Sim* sim, Claimant* claimant) noexcept nogil:
    cdef Entry* best = claimant.claims.first
    cdef Need* need
    cdef int32_t i
    for i in range(claimant.count):
        need = &claimant.needs[i]
        if claimant.listed:
            delist(&need.resource.claimants, &need.listing)
        if best != NULL:
            enlist(&need.resource.claimants, &need.listing, best.key, best.order, claimant)
        mark(sim, need.resource)
    claimant.listed = best != NULL


cdef bint fits(Sim* sim, Claimant* claimant, double rank, int64_t age) noexcept nogil:
    cdef Resource* resource
    cdef Entry* best
    cdef int64_t lacking
    cdef int32_t i
    for i in range(claimant.count):
        resource = claimant.needs[i].resource
        best = resource.claimants.first
        if rank < resource.floor:
            return False
        if not resource.overtake and best != NULL:
            if -best.key > rank or (-best.key == rank and best.order < age):
                return False
        lacking = resource.in_use + claimant.needs[i].amount - resource.capacity
        if lacking > 0 and not can_free(sim, resource, lacking, rank):
            return False
    return True


cdef Claimant* best_that_fits(Sim* sim) noexcept nogil:
    cdef Resource* resource = sim.marked
    cdef Entry* best = NULL
    cdef Entry* entry
    while resource != NULL:
        entry = resource.claimants.first
        while entry != NULL and (best == NULL or precedes(entry, best)):
            if resource.in_use >= resource.capacity and not can_free(sim, resource, 1, -entry.key):
                break
            if fits(sim, <Claimant*>entry.item, -entry.key, entry.order):
                best = entry
            entry = entry.next if resource.overtake else NULL
        resource = resource.next_marked
    return NULL if best == NULL else <Claimant*>best.item


cdef void meet_claims(Sim* sim) noexcept nogil:
    cdef Claimant* claimant = best_that_fits(sim)
    while claimant != NULL:
        if claimant.purpose == FOR_SERVICE:
            grant_service(sim, <Server*>claimant.node)
        elif claimant.purpose == FOR_REPAIR:
            grant_repair(sim, claimant)
        else:
            grant_seizure(sim, <Seize*>claimant.node)
        serve_stirred(sim)
        claimant = best_that_fits(sim)
    offer_room_at_users(sim)


cdef void take_needs(Sim* sim, Claimant* claimant) noexcept nogil:
    """Take the resources for a claim that fits."""
    cdef Need* need
    cdef int32_t i
    for i in range(claimant.count):
        need = &claimant.needs[i]
        while need.resource.in_use + need.amount > need.resource.capacity:
            preempt_holder(sim, need.resource)
        use_resource(sim, need.resource, need.amount)


cdef void offer_room_at_users(Sim* sim) noexcept nogil:
    """What is left may let a job start at once where it was refused, the oldest first."""
    cdef int64_t i, low = sim.agenda.size
    cdef Node** nodes
    cdef Need* need
    while sim.marked != NULL:
        need = sim.marked.needs if sim.marked.gives_room else NULL
        if sim.marked.in_use >= sim.marked.capacity and sim.marked.preempt == NEVER:
            need = NULL
        sim.marked.marked = False
        sim.marked = sim.marked.next_marked
        while need != NULL:
            if need.claimant.node.first_refused != NULL and need.claimant.purpose != FOR_REPAIR:
                put_on_agenda(sim, need.claimant.node)
                nodes, i = <Node**>sim.agenda.items, sim.agenda.size - 1
                while i > low and refused_since(nodes[i]) > refused_since(nodes[i - 1]):
                    nodes[i], nodes[i - 1] = nodes[i - 1], nodes[i]
                    i -= 1
            need = need.next


cdef inline int64_t refused_since(Node* node) noexcept nogil:
    return node.first_refused.exit.order
