# The checker of bytecode. After it no instruction can reach outside the cells, the job or its
# program, write to a variable unseen, or run for ever.

# What each operation takes as its three operands: o a cell to write, c a cell to read, s an
# attribute's slot, j an instruction, r an earlier value, v a variable to read, w one to write,
# k a list of keys, q the name of a state, n a node that makes jobs, and d a family of
# distributions as (name, number of parameters, stream), whose parameters start at the next operand.
cdef dict OPERANDS = {
    name: operands
    for operands, names in {
        "o--": "now wip here there unit kind priority born entered waited job_number work "
               "work_left steps_left next",
        "oc-": "move neg abs not truth snap ticks floor ceil round sqrt log sin cos previous",
        "occ": "add sub mul div min max lt le eq ne pow floordiv mod index",
        "-c-": "return require_number set_kind set_priority",
        "--j": "jump",
        "-cj": "jump_if jump_unless",
        "os-": "attribute number",
        "or-": "value",
        "ocq": "state",
        "odc": "draw",
        "ock": "find",
        "ocv": "load",
        "wcc": "store",
        "sc-": "set_attribute",
        "-nc": "make",
        "---": "stop",
    }.items()
    for name in names.split()
}


cdef int read_code(Reader reader, Value* value, tuple rows) except -1:
    """Each row is (operation, out, a, b)."""
    cdef Instruction* at
    cdef int32_t i
    value.count, reader.sim.has_logic = length(rows, 1), True
    value.code = <Instruction*>reserve(reader, value.count, sizeof(Instruction))
    for i in range(value.count):
        name, out, a, b = rows[i]
        at, kinds = &value.code[i], OPERANDS[name]
        at.op = member("Op", "op_" + name)
        at.out = read_operand(reader, value, at, kinds[0], out)
        at.b = read_operand(reader, value, at, kinds[2], b)
        at.a = read_operand(reader, value, at, kinds[1], a)
        reader.watches_all |= at.op == OP_WAITED
        if at.op >= OP_SET_ATTRIBUTE or at.op == OP_STORE:
            value.acts = True
    require(at.op == OP_RETURN, "a program does not end")
    return 0


cdef double* read_operand(
    Reader reader, Value* value, Instruction* at, str kind, operand
) except NULL:
    """Returns the operand's cell. One that is no cell is noted in the instruction, and gets the
    spare cell past the last."""
    cdef Sim* sim = reader.sim
    cdef int64_t cell
    cdef Value* inner
    if kind == "o" or kind == "c":
        cell = whole(operand, 0, sim.cell_count - 1)
        require(kind == "c" or reader.variable_at[cell] < 0, "a variable is written unseen")
        return &sim.cells[cell]
    if kind == "s":
        at.number = whole(operand, 0, sim.attribute_count - 1)
    elif kind == "j":
        at.target = &value.code[whole(operand, 0, value.count - 1)]
    elif kind == "r":
        inner = at.target = value_at(reader, operand, False, True)
        value.is_repeatable &= inner.is_repeatable
        value.acts |= inner.acts
        nest(value, inner)
    elif kind == "v" or kind == "w":
        at.target = &sim.variables[whole(operand, 0, sim.variable_count - 1)]
        (<Variable*>at.target).writers += kind == "w"
    elif kind == "k":
        at.target = &sim.key_lists[whole(operand, 0, sim.key_list_count - 1)]
    elif kind == "q":
        at.number = STATES_BY_NAME[operand]
    elif kind == "n":
        at.target = node_at(reader, operand)
        require((<Node*>at.target).type.make != NULL, "a node cannot make jobs")
    elif kind == "d":
        read_varying_draw(reader, at, operand)
        value.is_repeatable = False
    return &sim.cells[sim.cell_count]


cdef int read_varying_draw(Reader reader, Instruction* at, row) except -1:
    cdef Sim* sim = reader.sim
    cdef Value* owner = <Value*>reserve(reader, 1, sizeof(Value))  # by which a new run rewinds it
    cdef int32_t count
    name, count, stream = row
    at.number = family_index(name, count)
    require(at.b - sim.cells + count <= sim.cell_count, "a draw lacks a parameter")
    at.target = owner.sampler = <Sampler*>reserve(reader, 1, sizeof(Sampler))
    owner.sampler.stream = stream
    owner.older, sim.stateful = sim.stateful, owner
    return 0
