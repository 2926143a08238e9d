# Python functions in a model. Only these take the GIL.

cdef double call_python(Sim* sim, Value* value, Node* node, Job* job) noexcept nogil:
    cdef double result = 0
    cdef bint has_failed
    with gil:
        has_failed = (<Frame>sim.frame).call(sim, value, node, job, &result)
    # The jump comes after the block, because it must cross no Python frame.
    if has_failed:
        jump(&sim.escape)
    if isnan(result):
        abort_at(sim, UNDEFINED, node, result, value)
    return result


cdef struct Call:
    Sim* sim  # NULL between calls
    Value* value
    Node* node
    Job* job
    Instruction* statement  # that the function has asked for


cdef void run_statement(void* argument) noexcept nogil:
    cdef Call* call = <Call*>argument
    if call.statement.op == OP_STORE:
        store_checked(call.sim, call.node, call.value, call.statement)
    else:
        change(call.sim, call.node, call.job, call.value, call.statement)


cdef dict CONTEXT_OPS = {
    name: op for op, name in enumerate(member_names("Op", "op_")) if OP_WIP <= op <= OP_NEXT
}


@cython.final
@cython.internal
cdef class Frame:
    """What a function can read and change, while it is being called."""

    cdef tuple functions
    cdef public frozenset actions  # the positions of the functions that an accessor lets store
    cdef Call current
    cdef object exception
    cdef bint has_aborted  # a statement has ended the run, and `sim.error` says why

    cdef bint call(self, Sim* sim, Value* value, Node* node, Job* job, double* result) noexcept:
        """Returns whether the run must end."""
        cdef Call outer = self.current
        cdef bint has_failed = False
        self.current, self.has_aborted = Call(sim, value, node, job, NULL), False
        try:
            result[0] = self.functions[value.count](self)
        except BaseException as exception:
            if not self.has_aborted:
                sim.error, self.exception = ErrorReport(CALLBACK, node, 0, value, -1), exception
            has_failed = True
        self.current = outer
        return has_failed or self.has_aborted

    cdef take_exception(self):
        exception, self.exception = self.exception, None
        return exception

    cdef Sim* open_sim(self) except NULL:
        if self.current.sim == NULL:
            raise RuntimeError("`sim` can be used only while its function is being called")
        return self.current.sim

    cdef int execute(self, Op op, int32_t number, void* target, double a, double b) except -1:
        """Run one statement, under a guard of its own."""
        cdef Sim* sim = self.open_sim()
        cdef Instruction statement = Instruction(op, number, NULL, &a, &b, target)
        cdef Call call = self.current
        cdef Escape outer
        if not sim.is_acting or self.has_aborted:
            raise TypeError("only an action may change anything")
        call.statement = &statement
        memcpy(&outer, &sim.escape, sizeof(Escape))
        self.has_aborted = guard(&sim.escape, run_statement, &call)
        memcpy(&sim.escape, &outer, sizeof(Escape))
        if self.has_aborted:
            raise RuntimeError("the run has stopped with an error")
        return 0

    @property
    def run(self):
        return self.open_sim().runs

    @property
    def seed(self):
        return self.open_sim().seed

    @property
    def now(self):
        return in_units(self.open_sim(), self.current.sim.now)

    def read(self, str name):
        if name == "now":
            return self.now
        cdef Sim* sim = self.open_sim()
        return read_context(sim, <Op><int>CONTEXT_OPS[name], self.current.node, self.current.job)

    def attribute(self, int32_t slot):
        whole(slot, 0, self.open_sim().attribute_count - 1)
        return NAN if self.current.job == NULL else attributes_of(self.current.job)[slot]

    def attribute_accessor(self, int32_t slot, read):
        cdef Accessor accessor = Accessor(self, read, None)
        accessor.slot = whole(slot, 0, self.open_sim().attribute_count - 1)
        return accessor

    def variable_accessor(self, int32_t index, read, write, double largest):
        cdef Accessor accessor = Accessor(self, read, write)
        accessor.variable, accessor.largest = entry_of(self.open_sim(), index, 0, 0), largest
        return accessor

    def state(self, int32_t node, str name):
        cdef Sim* sim = self.open_sim()
        cdef Node* target = sim.nodes[whole(node, 0, sim.node_count - 1)]
        return read_state(sim, target, STATES_BY_NAME[name], self.current.job)

    def cell(self, int32_t index):
        cdef Sim* sim = self.open_sim()
        return sim.cells[whole(index, 0, sim.cell_count - 1)]

    def store(self, int32_t variable, int64_t offset, double value):
        self.execute(OP_STORE, 0, entry_of(self.open_sim(), variable, offset, value), offset, value)

    def set_attribute(self, int32_t slot, double value):
        whole(slot, 0, self.open_sim().attribute_count - 1)
        self.execute(OP_SET_ATTRIBUTE, slot, NULL, value, 0)

    def set_priority(self, double value):
        self.execute(OP_SET_PRIORITY, 0, NULL, value, 0)

    def set_kind(self, double label):
        self.execute(OP_SET_KIND, 0, NULL, label, 0)

    def make(self, int32_t node, double count):
        cdef Sim* sim = self.open_sim()
        cdef Node* source = sim.nodes[whole(node, 0, sim.node_count - 1)]
        require(source.type.make != NULL, "a node cannot make jobs")
        self.execute(OP_MAKE, 0, source, 0, count)

    def stop(self):
        self.execute(OP_STOP, 0, NULL, 0, 0)


@cython.final
@cython.internal
cdef class Accessor:
    """A property for a job's attribute or a variable. It handles ordinary numbers itself, several
    times faster than Python, and leaves labels and mistakes to `read` and `write`."""

    cdef Frame frame
    cdef object read, write
    cdef Variable* variable  # NULL for an attribute
    cdef int32_t slot
    cdef double largest      # of the numbers that it stores itself

    def __init__(self, Frame frame not None, read, write):
        self.frame, self.read, self.write = frame, read, write

    def __get__(self, view, _):
        cdef Job* job = self.frame.current.job
        cdef double found = NAN
        self.frame.open_sim()
        if self.variable != NULL:
            found = self.variable.cells[0]
        elif job != NULL:
            found = attributes_of(job)[self.slot]
        if not fabs(found) < WHOLE_FROM:
            return self.read(view)
        if found == <int64_t>found:
            return <int64_t>found
        return found

    def __set__(self, view, value):
        cdef bint is_usual = type(value) is float or (
            type(value) is int and -WHOLE_FROM < value < WHOLE_FROM
        )
        self.frame.open_sim()
        cdef bint is_action = self.frame.current.value.count in self.frame.actions
        if is_action and is_usual and fabs(value) < self.largest:
            self.frame.execute(OP_STORE, 0, self.variable, 0, value)
        else:
            self.write(view, value)
