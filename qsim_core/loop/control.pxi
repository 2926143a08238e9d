# What a caller can ask of an engine. Each command runs without the GIL, and may end in a fault.

cdef enum Task:
    REPLICATE
    START
    STEP
    RECORD
    RESET_STATISTICS
    ADJUST

cdef struct Command:
    Sim* sim
    Task task
    Node* node
    uint64_t number  # a seed, or an amount
    bint reached


cdef void carry_out(void* argument) noexcept nogil:
    cdef Command* command = <Command*>argument
    cdef Sim* sim = command.sim
    if command.task == REPLICATE:
        run_replications(sim)
    elif command.task == START:
        start_run(sim, command.number)
    elif command.task == STEP:
        command.reached = run_on(sim)
    elif command.task == RECORD:
        record(sim)
    elif command.task == RESET_STATISTICS:
        clear_figures(sim)
    else:
        adjust(sim, command.node, command.number)


cdef void adjust(Sim* sim, Node* node, int64_t amount) noexcept nogil:
    """Like an edge of a timetable; what it sets moving moves at once."""
    finish_moves(sim)
    if is_server(node):
        set_staff(sim, <Server*>node, amount)
    else:
        set_availability(sim, node, amount)
    settle(sim)
    finish_moves(sim)


cdef void finish_moves(Sim* sim) noexcept nogil:
    while sim.agenda.size:
        work_off_agenda(sim)
