# The jobs that wait at a batch machine, in groups that agree in `same`. A group is ready once it
# has `min` jobs or its oldest has timed out; if the server has needs, its first job then requests.

cdef struct Group:
    Entry listing     # among the server's groups, by its value of `same`
    Entry as_ready    # by the place of its first job in the line
    Ordered by_line
    Ordered by_age
    int64_t count
    Job* first        # when it was listed as ready; NULL while it is not
    Server* server
    int32_t timer
    bint is_loading

cdef struct Member:
    Entry by_line
    Entry by_age
    Group* group
    double due  # when it has waited the timeout


cdef Group* group_for(Sim* sim, Server* server, double key) noexcept nogil:
    cdef Batch* batch = &server.batch
    cdef Entry* entry = batch.groups.root
    while entry != NULL and entry.key != key:
        entry = entry.children[key > entry.key]
    if entry != NULL:
        return <Group*>entry.item
    cdef Group* group = <Group*>pool_take(sim, &batch.group_pool)
    memset(group, 0, sizeof(Group))
    group.server, group.timer = server, new_timer(sim, WORK_ENDS, time_out, group)
    enlist(&batch.groups, &group.listing, key, next_sequence(sim), group)
    return group


cdef void join_group(Sim* sim, Server* server, Job* job) noexcept nogil:
    cdef Batch* batch = &server.batch
    cdef Node* node = &server.node
    cdef Entry* place = full(job).place
    cdef Member* member = <Member*>pool_take(sim, &batch.member_pool)
    cdef double key = 0 if batch.same == NULL else evaluate(sim, batch.same, node, job)
    member.group, member.due = group_for(sim, server, key), INFINITY
    if batch.timeout != NULL:
        member.due = after(sim, evaluate(sim, batch.timeout, node, job), node, NULL)
    links_of(sim, job).membership, full(job).age = member, place.order
    enlist(&member.group.by_line, &member.by_line, place.key, place.order, job)
    enlist(&member.group.by_age, &member.by_age, 0, place.order, member)
    member.group.count += 1
    review_group(sim, member.group)


cdef void leave_group(Sim* sim, Server* server, Job* job) noexcept nogil:
    cdef Member* member = job.links.membership
    cdef Group* group = member.group
    delist(&group.by_line, &member.by_line)
    delist(&group.by_age, &member.by_age)
    pool_return(&server.batch.member_pool, member)
    group.count -= 1
    if not group.is_loading:
        review_group(sim, group)


cdef void unlist_group(Sim* sim, Group* group) noexcept nogil:
    if group.first == NULL:
        return
    delist(&group.server.batch.ready, &group.as_ready)
    if full(group.first).request != NULL:
        drop_request(sim, group.server, group.first)
    group.first = NULL


cdef void review_group(Sim* sim, Group* group) noexcept nogil:
    """It has changed. If it is empty, that is the end of it."""
    cdef Server* server = group.server
    cdef Batch* batch = &server.batch
    unlist_group(sim, group)
    if group.count == 0:
        cancel(sim, WORK_ENDS, group.timer)
        heap_release(heap_of(sim, WORK_ENDS), group.timer)
        delist(&batch.groups, &group.listing)
        pool_return(&batch.group_pool, group)
        return
    cdef double due = (<Member*>group.by_age.first.item).due
    if group.count >= batch.least or due <= sim.now:
        cancel(sim, WORK_ENDS, group.timer)
        list_as_ready(sim, group)
    elif due == INFINITY:
        cancel(sim, WORK_ENDS, group.timer)
    elif time_of(sim, WORK_ENDS, group.timer) != due:
        set_work_timer(sim, group.timer, due, EARLY)


cdef void list_as_ready(Sim* sim, Group* group) noexcept nogil:
    cdef Server* server = group.server
    cdef Entry* place = group.by_line.first
    group.first = <Job*>place.item
    enlist(&server.batch.ready, &group.as_ready, place.key, place.order, group)
    if server.node.features & NEEDS:
        if server.node.demand.reads_batch_size:
            tell_size(&server.batch, group.first, min(group.count, server.batch.most))
            settle_needs(sim, &server.node, group.first)
        request_for(sim, server, group.first, full(group.first).age)


cdef void time_out(Sim* sim, void* target, int32_t _) noexcept nogil:
    cdef Server* server = (<Group*>target).server
    review_group(sim, <Group*>target)
    offer_jobs(sim, server)
    if server.node.features & NEEDS:
        grant_requests(sim)
