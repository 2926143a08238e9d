# Variables. A list or a table is one variable of several cells.

cdef struct Variable:
    double* cells
    int64_t size
    Gauge** gauges   # for each cell; NULL if none has one
    Signal changed
    Timetable* timetable
    int64_t writers  # instructions, timetables and functions that may change it during a run


cdef int read_cells(Reader reader, dict tables) except -1:
    cdef Sim* sim = reader.sim
    cdef int32_t i
    sim.first_cells = numbers(reader, tables.get("cells", ()), &sim.cell_count)
    sim.cells = <double*>reserve(reader, sim.cell_count + 1, sizeof(double))
    sim.max_steps = whole(tables.get("max_steps", 0), 0, MOST_ITEMS)
    reader.frame = Frame()
    reader.frame.functions, sim.frame = tuple(tables.get("callbacks", ())), <void*>reader.frame
    reader.watches_all = len(reader.frame.functions) > 0
    sim.has_logic = tables.get("full_jobs", False)
    reader.variable_at = [-1] * sim.cell_count
    rows = tuple(tables.get("variables", ()))
    sim.variables = <Variable*>reserve(reader, length(rows, 0), sizeof(Variable))
    for i in range(len(rows)):
        read_variable(reader, &sim.variables[i], fields_of(rows[i]))
    rows = tuple(tables.get("keys", ()))
    sim.key_lists = <KeyList*>reserve(reader, length(rows, 0), sizeof(KeyList))
    for i in range(len(rows)):
        keys = np.array(rows[i], float, ndmin=1)
        sim.key_lists[i].positions = numbers(reader, keys.argsort(), &sim.key_lists[i].count)
        sim.key_lists[i].keys = ascending(reader, np.sort(keys), &sim.key_lists[i].count)
        sim.key_list_count += 1
    return 0


cdef int read_variable(Reader reader, Variable* variable, dict row) except -1:
    cdef Sim* sim = reader.sim
    cdef int64_t first = whole(row.pop("cell"), 0, sim.cell_count)
    variable.cells, variable.size = sim.cells + first, whole(row.pop("size"), 0, MOST_ITEMS)
    require(first + variable.size <= sim.cell_count, "a variable lacks cells")
    reader.variable_at[first : first + variable.size] = [sim.variable_count] * variable.size
    variable.timetable = read_timetable(reader, row.pop("timetable", None), -INFINITY, INFINITY)
    variable.writers = len(reader.frame.functions)
    if variable.timetable != NULL:
        require(variable.size == 1, "a timetable is not one value")
        variable.timetable.phase, variable.writers = EARLIEST, 1
    sim.variable_count += 1
    return require_all_read(row)


cdef int read_setup(Reader reader, index) except -1:
    """The statements that give variables their first values. These count as no writers."""
    cdef Value* setup = NULL if index is None else value_at(reader, index, False, True)
    cdef int32_t i
    reader.sim.setup = setup
    for i in range(setup.count if setup != NULL and setup.form == CODE else 0):
        require(setup.code[i].op != OP_MAKE, "jobs are made before the start")
        if setup.code[i].op == OP_STORE:
            (<Variable*>setup.code[i].target).writers -= 1
    return 0


cdef int gauge_cell(Reader reader, Gauge* gauge, index) except -1:
    cdef Sim* sim = reader.sim
    cdef int64_t cell = whole(index, 0, sim.cell_count - 1)
    cdef Variable* variable = &sim.variables[whole(reader.variable_at[cell], 0, MOST_ITEMS)]
    if variable.gauges == NULL:
        variable.gauges = <Gauge**>reserve(reader, variable.size, sizeof(Gauge*))
    cell -= variable.cells - sim.cells
    gauge.next, variable.gauges[cell] = variable.gauges[cell], gauge
    return 0


cdef Variable* entry_of(Sim* sim, int32_t index, int64_t offset, double value) except NULL:
    """The variable, once it is checked that Python may store this value at this offset."""
    cdef Variable* variable = &sim.variables[whole(index, 0, sim.variable_count - 1)]
    whole(offset, 0, variable.size - 1)
    require(not isnan(value), "a variable is given nan")
    return variable


cdef inline void store(Sim* sim, Variable* variable, int64_t offset, double value) noexcept nogil:
    if rarely(sim.log.is_on):
        note_store(sim, variable.cells + offset - sim.cells, value)
    if variable.cells[offset] != value:
        variable.cells[offset] = value
        update_gauges(sim, variable, offset)
        if variable.changed.first != NULL:
            notify(sim, &variable.changed)


cdef inline void update_gauges(Sim* sim, Variable* variable, int64_t offset) noexcept nogil:
    cdef Gauge* gauge = NULL if variable.gauges == NULL else variable.gauges[offset]
    while gauge != NULL:
        gauge_set(sim, gauge, variable.cells[offset])
        gauge = gauge.next


cdef void start_variables(Sim* sim) noexcept nogil:
    cdef Variable* variable
    cdef int64_t i, offset
    memcpy(sim.cells, sim.first_cells, sim.cell_count * sizeof(double))
    for i in range(sim.variable_count):
        variable = &sim.variables[i]
        if variable.timetable != NULL:
            variable.cells[0] = start_timetable(sim, variable.timetable, follow_timetable, variable)
            note_store(sim, variable.cells - sim.cells, variable.cells[0])
        for offset in range(variable.size if variable.gauges != NULL else 0):
            update_gauges(sim, variable, offset)
    if sim.setup != NULL:
        evaluate(sim, sim.setup, NULL, NULL)
    sim.budget -= sim.cell_count >> 6


cdef void follow_timetable(Sim* sim, void* target, int32_t _) noexcept nogil:
    cdef Variable* variable = <Variable*>target
    if cross_edge(sim, variable.timetable, NULL):
        store(sim, variable, 0, variable.timetable.values[variable.timetable.step])
        settle_after_edges(sim)
