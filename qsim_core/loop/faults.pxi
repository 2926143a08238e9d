# Faults that show only as a model runs. The Python layer puts them into words.

from qsim_core.compiler cimport Escape, bits_of, from_bits, guard, jump, rarely

cdef enum FaultCode:
    NO_FAULT
    OUT_OF_MEMORY
    TOO_MANY_JOBS
    TOO_MANY_EVENTS
    STANDSTILL
    LOST_TO_ROUNDING
    NO_MATCH
    NO_ATTRIBUTE
    NOT_A_NUMBER
    NOT_A_TIME
    NOT_A_KIND
    NOT_A_PLACE
    NOT_A_PART
    NO_SERVICE
    NO_WEIGHT
    ROUTE_ENDED
    ENDLESS_ROUTE
    NO_ROOM_ASIDE
    GOAL_MISSED

FAULT_NAMES = (
    "", "out_of_memory", "too_many_jobs", "too_many_events", "standstill", "lost_to_rounding",
    "no_match", "no_attribute", "not_a_number", "not_a_time", "not_a_kind", "not_a_place",
    "not_a_part", "no_service", "no_weight", "route_ended", "endless_route", "no_room_aside",
    "goal_missed",
)

cdef struct FaultReport:
    FaultCode code
    Node* node
    double value   # the offending number or label
    Value* origin  # where it came from, if known


class Fault(Exception):
    """Its arguments are the fault's name, the node's index or -1, the index of the value that
    caused it or -1, the offending number or label, the time and the seed."""


cdef void fail(Sim* sim, FaultCode code, Node* node, double value) noexcept nogil:
    fail_in(sim, code, node, value, NULL)


cdef void fail_in(Sim* sim, FaultCode code, Node* node, double value, Value* origin) noexcept nogil:
    """Leave the loop for good: the state is half changed, and only a new replication mends it."""
    sim.fault = FaultReport(code, node, value, origin)
    jump(&sim.escape)


cdef Node* fullest_node(Sim* sim) noexcept nogil:
    cdef Node* fullest = NULL
    cdef int32_t i
    for i in range(sim.node_count):
        if fullest == NULL or sim.nodes[i].present > fullest.present:
            fullest = sim.nodes[i]
    return fullest
