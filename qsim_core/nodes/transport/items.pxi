# Where the items on a belt with stations are, and when it must next be woken.

cdef inline double margin(Sim* sim, const StationBelt* line) noexcept nogil:
    """Positions that differ by less are the same, but for rounding."""
    return (sim.now + line.belt.transit) * GRAIN


cdef void put_on(
    Sim* sim, StationBelt* line, Job* job, double position, double goal
) noexcept nogil:
    cdef Item* item = <Item*>pool_take(sim, &line.item_pool)
    cdef Item** link = &line.items
    line.changed_at = belt_time(sim, &line.belt)
    if full(job).rank <= 4 * margin(sim, line):
        abort_run(sim, LOST_TO_ROUNDING, &line.belt.node, full(job).rank)
    while link[0] != NULL and (line.is_loop or line.changed_at - link[0].origin > position):
        link = &link[0].next
    item[0] = Item(link[0], job, RIDING, line.changed_at - position, goal, INFINITY, full(job).rank)
    link[0] = item
    line.belt.used += item.pitch
    close_up(sim, line)


cdef ItemState take_off(Sim* sim, StationBelt* line, Job* job) noexcept nogil:
    """Returns the state that the job's item was in."""
    cdef Item** link = &line.items
    while link[0].job != job:
        link = &link[0].next
    cdef Item* item = link[0]
    cdef ItemState state = item.state
    link[0], line.changed_at = item.next, belt_time(sim, &line.belt)
    line.belt.used = 0 if line.items == NULL else line.belt.used - item.pitch
    pool_return(&line.item_pool, item)
    return state


cdef void close_up(Sim* sim, StationBelt* line) noexcept nogil:
    """Hold back the items that have stood since the last call, and say how far each can get."""
    cdef double time = belt_time(sim, &line.belt), behind = INFINITY, reach = INFINITY
    cdef Item* item = NULL if line.is_loop else line.items
    while item != NULL:
        item.origin = max(item.origin, time - min(item.goal, behind))
        item.reach = item.goal if item.state == REFUSED else reach
        behind, reach = time - item.origin - item.pitch, item.reach - item.pitch
        item = item.next


cdef double time_to_gap(Sim* sim, StationBelt* line, double position, double pitch) noexcept nogil:
    """The time until the items that are now in a newcomer's way have passed; 0 if none is."""
    cdef double time = belt_time(sim, &line.belt), slack = margin(sim, line), wait = 0, overlap
    cdef Item* item = line.items
    if not fits_on(&line.belt, pitch):
        return INFINITY
    while item != NULL:
        overlap = time - item.origin - (position - pitch)
        if line.is_loop:
            overlap -= line.belt.transit * floor(overlap / line.belt.transit)
        if slack < overlap < pitch + item.pitch - slack:
            if item.reach < position + item.pitch - slack:
                return INFINITY
            wait = max(wait, pitch + item.pitch - overlap)
        item = item.next
    return wait


cdef bint has_gap_anywhere(Sim* sim, StationBelt* line, double pitch) noexcept nogil:
    cdef double time = belt_time(sim, &line.belt)
    cdef Item* item = line.items
    while item != NULL and time_to_gap(sim, line, time - item.origin - item.pitch, pitch) > 0:
        item = item.next
    return item != NULL


cdef inline double way_left(Sim* sim, StationBelt* line, Item* item) noexcept nogil:
    """The time until a riding item is at its station; infinite if it is held up before."""
    cdef double left = item.goal - (belt_time(sim, &line.belt) - item.origin)
    if item.state != RIDING or item.reach < item.goal - margin(sim, line):
        return INFINITY
    if left <= margin(sim, line):
        return 0
    return left if line.belt.running else INFINITY


cdef void reset_alarm(Sim* sim, StationBelt* line) noexcept nogil:
    cdef double wait = INFINITY
    cdef Item* item = line.items
    cdef Platform* platform
    cdef int32_t i
    while item != NULL:
        wait, item = min(wait, way_left(sim, line, item)), item.next
    for i in range(line.platform_count if line.belt.running and line.belt.node.waiting else 0):
        platform = &line.platforms[i]
        if platform.waiting.first != NULL:
            wait = min(
                wait, time_to_gap(sim, line, platform.position, full(platform.waiting.first).rank)
            )
    silence_alarm(sim, line)
    set_alarm(sim, line, wait)


cdef void silence_alarm(Sim* sim, StationBelt* line) noexcept nogil:
    cancel(sim, WORK_ENDS, line.belt.drive.timer)
    cancel(sim, EDGES, line.idle_timer)
    line.alarm = INFINITY


cdef void set_alarm(Sim* sim, StationBelt* line, double wait) noexcept nogil:
    """Wake the belt no later than this, after the other work of that instant has ended.

    A loop that has gone a whole lap with no item on or off is woken by an edge. That is no
    movement, so a run that waits for the model to empty can end."""
    if not sim.now + wait < line.alarm:
        return
    silence_alarm(sim, line)
    line.alarm = sim.now + wait
    if line.is_loop and belt_time(sim, &line.belt) - line.changed_at >= line.belt.transit:
        sim.longest_repair = max(sim.longest_repair, line.belt.transit)  # to outlast it as well
        set_edge_timer(sim, line.idle_timer, line.alarm, LATE)
    else:
        set_work_timer(sim, line.belt.drive.timer, line.alarm, LATE)


cdef void ring_alarm(Sim* sim, void* drive, int32_t _) noexcept nogil:
    cdef StationBelt* line = <StationBelt*>(<Unit*>drive).node
    cdef Item* item = line.items
    silence_alarm(sim, line)
    close_up(sim, line)
    while item != NULL:
        if way_left(sim, line, item) == 0:
            item.state = AT_STATION
        item = item.next
    wake_to_move(sim, &line.belt.node)


cdef void ring_idle_alarm(Sim* sim, void* target, int32_t timer) noexcept nogil:
    """It still comes after the other edges of its instant, and after the work that ends then."""
    cdef StationBelt* line = <StationBelt*>target
    if is_set(sim, EDGES, sim.settling_timer):
        set_edge_timer(sim, timer, sim.now, LATE)
    elif is_at_rest(sim):
        sim.run.events += 1
        ring_alarm(sim, &line.belt.drive, timer)
    else:
        cancel(sim, EDGES, timer)
        set_work_timer(sim, line.belt.drive.timer, sim.now, LATE)
