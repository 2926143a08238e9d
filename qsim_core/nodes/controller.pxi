# The controller: it runs actions at set times, or when a condition turns true. It takes no jobs.

cdef struct Controller:
    Node node           # `completed` counts the times that its actions have run
    Value* actions
    Value* every
    double start
    double stop
    double* times
    int32_t time_count
    int32_t row         # of `times`
    Value* when
    Condition* watched  # `when`, if the controller is not timed
    bint was_true
    Value* after
    bint makes          # its actions may lead to new jobs
    int32_t clock       # the timer of its next time
    int32_t delay       # the timer of actions that are set off but have yet to run


cdef int read_controller(Reader reader, Node* node, dict row) except -1:
    cdef Controller* controller = <Controller*>node
    require("do" in row, "a controller does nothing")
    is_timed = "every" in row or "times" in row
    controller.actions = read_action(reader, node, row, "do")
    controller.every = number_if_any(reader, row.pop("every", None))
    controller.start = amount(row.pop("start", 0))
    controller.stop = amount(row.pop("stop", INFINITY))
    controller.times = instants(reader, row.pop("times", ()), &controller.time_count)
    controller.after = number_if_any(reader, row.pop("after", None))
    controller.makes = row.pop("makes", False)
    if is_timed:
        controller.when = number_if_any(reader, row.pop("when", None))
    else:
        controller.watched = read_condition(reader, node, row.pop("when"), fire_if_turned_true)
    return 0


cdef void reset_controller(Sim* sim, Node* node) noexcept nogil:
    cdef Controller* controller = <Controller*>node
    controller.row, controller.was_true = 0, False
    controller.clock = new_timer(sim, EDGES, time_comes, controller)
    controller.delay = new_timer(sim, EDGES, delay_ends, controller)


cdef void start_controller(Sim* sim, Node* node) noexcept nogil:
    cdef Controller* controller = <Controller*>node
    await_time(sim, controller, controller.start if controller.every != NULL else NAN)


cdef void await_time(Sim* sim, Controller* controller, double time) noexcept nogil:
    """With a time of nan, the next of `times`."""
    if isnan(time) and controller.row < controller.time_count:
        time = controller.times[controller.row]
        controller.row += 1
    if time <= controller.stop:
        set_rule_timer(sim, controller, controller.clock, time)


cdef void set_rule_timer(
    Sim* sim, Controller* controller, int32_t timer, double time
) noexcept nogil:
    if time < INFINITY:
        sim.timed_rules += 1
        sim.timed_makers += controller.makes
        set_edge_timer(sim, timer, time, EARLY)


cdef void end_rule_timer(Sim* sim, Controller* controller, int32_t timer) noexcept nogil:
    cdef Run* run = &sim.run
    cancel(sim, EDGES, timer)
    sim.timed_rules -= 1
    sim.timed_makers -= controller.makes
    run.idle_firings = run.idle_firings + 1 if run.idle_since == run.last_move else 1
    run.events, run.idle_since = run.events + 1, run.last_move


cdef void time_comes(Sim* sim, void* target, int32_t timer) noexcept nogil:
    cdef Controller* controller = <Controller*>target
    cdef Node* node = &controller.node
    cdef double time = NAN
    end_rule_timer(sim, controller, timer)
    if not is_set(sim, EDGES, controller.delay):
        if controller.when == NULL or evaluate(sim, controller.when, node, NULL) != 0:
            set_off(sim, controller)
    if controller.every != NULL:
        time = after(sim, evaluate(sim, controller.every, node, NULL), node, controller.every)
    await_time(sim, controller, time)
    if has_pending(sim):
        settle_after_edges(sim)


cdef bint fire_if_turned_true(Sim* sim, Condition* condition) noexcept nogil:
    cdef Controller* controller = <Controller*>condition.node
    cdef bint was_true = controller.was_true
    if is_set(sim, EDGES, controller.delay):
        return False
    controller.was_true = holds(sim, condition, NULL)
    if was_true or not controller.was_true:
        return False
    set_off(sim, controller)
    controller.was_true = holds(sim, condition, NULL)
    return True


cdef void set_off(Sim* sim, Controller* controller) noexcept nogil:
    cdef Node* node = &controller.node
    cdef double span
    if controller.after == NULL:
        fire(sim, controller)
    else:
        span = evaluate(sim, controller.after, node, NULL)
        set_rule_timer(sim, controller, controller.delay, after(sim, span, node, controller.after))


cdef void fire(Sim* sim, Controller* controller) noexcept nogil:
    controller.node.completed += 1
    if rarely(sim.log.is_on):
        add_note(sim, ON_FIRING, &controller.node, NULL, 0, 0)
    note_change(sim, &controller.node)
    run_action(sim, controller.actions, &controller.node, NULL)


cdef void delay_ends(Sim* sim, void* target, int32_t timer) noexcept nogil:
    """A condition that still holds after the actions sets the controller off again."""
    cdef Controller* controller = <Controller*>target
    end_rule_timer(sim, controller, timer)
    fire(sim, controller)
    if controller.watched != NULL:
        controller.was_true = False
        wake_condition(sim, controller.watched)
    settle_after_edges(sim)


cdef Controller a_controller
cdef NodeType* CONTROLLER = node_type("controller", &a_controller, sizeof(Controller), 0)
CONTROLLER.has_route, CONTROLLER.enter = False, NULL
CONTROLLER.read, CONTROLLER.reset = read_controller, reset_controller
CONTROLLER.start = start_controller
figure(CONTROLLER, "fired", "count", read_count, &a_controller.node.completed)
