# Reading the tables that the Python layer has lowered a model to.
#
# Whatever the loop takes for granted is checked here, so that no table can crash it. Times are in
# ticks. A row refers to nodes, values and tallies by their position, and leaves out what it lacks.

cimport cython

from qsim_core.arrays cimport data_of

cdef enum:
    MOST_UNITS = 10000000
    MOST_ITEMS = 2000000000
    DEEPEST_VALUE = 1000


@cython.final
@cython.internal
cdef class Reader:
    cdef Sim* sim
    cdef list values  # their addresses
    cdef list variable_at  # for each cell its variable, or -1
    cdef Frame frame
    cdef bint watches_all  # something reads `wip` in a condition, or `job.waited`
    cdef bint uses_steps  # some value or assignment moves a job along the route of a kind
    cdef dict rank_slots  # by the position of an alternative among a node's needs

    def __cinit__(self):
        self.values = []
        self.rank_slots = {}


cdef void* reserve(Reader reader, int64_t count, size_t size) except NULL:
    cdef void* memory = try_allocate(reader.sim, count * size)
    if memory == NULL:
        raise MemoryError
    return memory


cdef int require(bint holds, str what) except -1:
    if not holds:
        raise ValueError(f"the tables are not sound: {what}")
    return 0


cdef dict fields_of(row):
    """A copy of a row, from which its reader pops each key that it knows. None counts as absent."""
    return {key: value for key, value in dict(row).items() if value is not None}


cdef int require_all_read(dict fields) except -1:
    if fields:
        require(False, f"a row has the unknown key {next(iter(fields))!r}")
    return 0


cdef member(str enum, str name):
    """A member of one of this module's enums, by its name in lower case."""
    return globals()[enum][name.upper()]


cdef tuple member_names(str enum, str prefix=""):
    return tuple([name.lower().removeprefix(prefix) for name in globals()[enum].__members__])


cdef int64_t whole(int64_t number, int64_t least, int64_t most) except? -2:
    require(least <= number <= most, "a number is out of range")
    return number


cdef int32_t length(items, int32_t least) except -1:
    return whole(len(items), least, MOST_ITEMS)


cdef double amount(double number) except -1:
    """A number that is not negative. Adding 0 turns -0.0, whose bits would sort last, into 0."""
    require(number >= 0, "a time or an amount is negative")
    return number + 0.0


cdef double* numbers(Reader reader, items, int32_t* count) except NULL:
    array = np.array(items, float, order="C", ndmin=1)
    count[0] = whole(array.size, 0, MOST_ITEMS)
    cdef double* copy = <double*>reserve(reader, count[0], sizeof(double))
    if count[0]:
        memcpy(copy, data_of(array), count[0] * sizeof(double))
    return copy


cdef double* amounts(Reader reader, items, int32_t* count) except NULL:
    cdef double* copy = numbers(reader, items, count)
    cdef int32_t i
    for i in range(count[0]):
        copy[i] = amount(copy[i])
    return copy


cdef double* ascending(Reader reader, items, int32_t* count) except NULL:
    cdef double* copy = numbers(reader, items, count)
    cdef int32_t i
    for i in range(count[0]):
        require(copy[i] >= copy[max(i - 1, 0)], "numbers are out of order")
        copy[i] += 0.0
    return copy


cdef double* instants(Reader reader, items, int32_t* count) except NULL:
    cdef double* copy = ascending(reader, items, count)
    require(count[0] == 0 or (copy[0] >= 0 and copy[count[0] - 1] < INFINITY), "a bad instant")
    return copy


cdef Node* node_at(Reader reader, index) except NULL:
    return reader.sim.nodes[whole(index, 0, reader.sim.node_count - 1)]


cdef Node* node_of_type(Reader reader, index, NodeType* type) except NULL:
    cdef Node* node = node_at(reader, index)
    require(node.type == type, "a node is of the wrong type")
    return node


cdef Node* taker_at(Reader reader, index) except NULL:
    cdef Node* node = node_at(reader, index)
    require(node.type.enter != NULL, "a bad target")
    return node


cdef int read_node_set(Reader reader, NodeSet* out, indices, NodeType* type) except -1:
    indices = tuple(indices)
    out.nodes = <Node**>reserve(reader, length(indices, 0), sizeof(Node*))
    out.count = 0
    for index in indices:
        out.nodes[out.count] = node_of_type(reader, index, type)
        out.count += 1
    return 0


cdef Value* value_at(Reader reader, index, bint is_route, bint may_act=False) except NULL:
    cdef Value* value = <Value*><size_t>reader.values[whole(index, 0, len(reader.values) - 1)]
    require(value.is_route == is_route, "a route stands for a number, or a number for a route")
    require(may_act or not value.acts, "statements stand for a value")
    return value


cdef int nest(Value* value, Value* inner) except -1:
    """Values call those nested in them, so their depth is bounded to protect the C stack."""
    value.depth = max(value.depth, inner.depth + 1)
    return require(value.depth <= DEEPEST_VALUE, "values are nested too deep")


cdef Value* number_at(Reader reader, index) except NULL:
    return value_at(reader, index, False)


cdef Value* route_at(Reader reader, index) except NULL:
    return value_at(reader, index, True)


cdef Value* number_if_any(Reader reader, index) except? NULL:
    return NULL if index is None else number_at(reader, index)
