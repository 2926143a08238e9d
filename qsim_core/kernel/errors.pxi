# Errors of a model that show only as it runs. The Python layer puts them into words.

from qsim_core.compiler cimport Escape, bits_of, from_bits, guard, jump, rarely

cpdef enum ErrorCode:
    NOT_STARTED
    OUT_OF_MEMORY
    TOO_MANY_JOBS
    TOO_MANY_EVENTS
    STANDSTILL
    LOST_TO_ROUNDING
    NO_MATCH
    NO_ATTRIBUTE
    NOT_A_NUMBER
    NOT_A_TIME
    NOT_A_COUNT
    NOT_A_KIND
    NOT_A_PLACE
    NOT_A_STOP
    NOT_A_SPEED
    NOT_A_PITCH
    NOT_A_PART
    NO_SERVICE
    NO_WEIGHT
    ROUTE_ENDED
    ENDLESS_ROUTE
    NO_ROOM_ASIDE
    NEVER_FITS
    GOAL_MISSED
    UNDEFINED
    DIVISION_BY_ZERO
    BAD_INDEX
    BAD_PARAMETERS
    TOO_MANY_STEPS
    NO_JOB
    NO_UNIT
    NO_STATE
    NOT_A_RATE
    UNSETTLED
    CALLBACK

cdef struct ErrorReport:
    ErrorCode code
    Node* node
    double value   # the offending number or label
    Value* origin  # where it came from, if known
    int64_t instruction  # of that value, if it is bytecode; or -1


class RunError(Exception):
    """Its arguments are the error's name, the node's index or -1, the index of the value that
    caused it or -1, the offending number or label, the time, the seed, and the position of
    the instruction or -1. `nodes` lists those whose rules do not settle."""


cdef void abort_run(Sim* sim, ErrorCode code, Node* node, double value) noexcept nogil:
    abort_at(sim, code, node, value, NULL)


cdef void abort_at(
    Sim* sim, ErrorCode code, Node* node, double value, Value* origin
) noexcept nogil:
    """Leave the loop by `longjmp`. The state is half changed: only a new replication mends it."""
    sim.error = ErrorReport(code, node, value, origin, -1)
    jump(&sim.escape)


cdef exception_for(Sim* sim):
    """The exception for the last error. A kept one's traceback would keep the engine alive."""
    cdef ErrorReport* error = &sim.error
    if error.code == NOT_STARTED:
        return RuntimeError("no run has been started")
    if error.code == OUT_OF_MEMORY:
        return MemoryError()
    exception = RunError(
        (<object>error.code).name.lower(), -1 if error.node == NULL else error.node.index,
        -1 if error.origin == NULL else error.origin.index, error.value,
        in_units(sim, sim.now), sim.seed, error.instruction,
    )
    exception.nodes = unsettled_nodes(sim) if error.code == UNSETTLED else ()
    if error.code == CALLBACK:
        exception.__cause__ = (<Frame>sim.frame).take_exception()
    return exception


cdef Node* fullest_node(Sim* sim) noexcept nogil:
    """The node that holds the most jobs, or NULL if all are empty."""
    cdef Node* fullest = NULL
    cdef int32_t i
    for i in range(sim.node_count):
        if sim.nodes[i].present > (0 if fullest == NULL else fullest.present):
            fullest = sim.nodes[i]
    return fullest
