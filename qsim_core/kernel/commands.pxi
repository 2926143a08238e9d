# What a caller can ask of an engine. Each command runs without the GIL, and may end in an error.

cdef enum Task:
    REPLICATE
    START
    NOTE_STATES
    STEP
    RECORD
    RESET_STATISTICS
    ADJUST
    STORE

cdef struct Command:
    Sim* sim
    Task task
    Node* node
    uint64_t number  # a seed, or an amount
    Variable* variable  # to store in, at the offset `number`
    double value
    bint reached


cdef bint attempt(Command* command) noexcept nogil:
    """Returns whether the command ended in an error."""
    while guard(&command.sim.escape, carry_out, command):
        if not hand_to_loop(command.sim):
            return True
    return False


cdef void carry_out(void* argument) noexcept nogil:
    cdef Command* command = <Command*>argument
    cdef Sim* sim = command.sim
    if command.task == REPLICATE:
        run_replications(sim)
    elif command.task == START:
        start_run(sim, command.number)
    elif command.task == NOTE_STATES:
        note_states(sim)
    elif command.task == STEP:
        command.reached = run_on(sim)
    elif command.task == RECORD:
        record(sim)
    elif command.task == RESET_STATISTICS:
        clear_figures(sim)
    elif command.task == ADJUST:
        adjust(sim, command.node, command.number)
    else:
        finish_moves(sim)
        store(sim, command.variable, command.number, command.value)
        settle(sim, NULL, sim.settling_timer)
        finish_moves(sim)


cdef void adjust(Sim* sim, Node* node, int64_t amount) noexcept nogil:
    """A change between steps. It acts like an edge, and what it sets moving moves at once."""
    finish_moves(sim)
    node.type.adjust(sim, node, amount)
    note_change(sim, node)
    wake(sim, &node.waiter, START_WORK)
    settle(sim, NULL, sim.settling_timer)
    finish_moves(sim)


cdef void finish_moves(Sim* sim) noexcept nogil:
    while has_pending(sim):
        work_off_pending(sim)
