# A unit: one of a server's machines or people, a fleet's vehicle, or the drive of a conveyor.

cdef enum UnitState:
    FREE
    WORKING
    BLOCKED
    FAILED_EMPTY
    FAILED_HOLDING
    PAUSED  # its job was interrupted by a drop in the schedule
    UNIT_STATES

cdef struct Unit:
    Node* node
    Job* job
    Unit* freed_before
    double due           # when its work ends
    int32_t timer
    int32_t index
    UnitState state
    bint failed
    bint done            # its job's service has ended
    Wear wear
    # Of a server's unit
    double left          # work to do when it resumes
    double setup_left    # of a setup that a pre-emption cut short
    double setup_ends
    Job* rest_of_load    # the jobs that are on it besides `job`
    double work          # its job's service when it was put on, without the setup
    int32_t last_kind    # -1 before its first job
    int64_t started      # the sequence number of the start of work that may be interrupted, or 0
    RequestQueue* granted  # the resources that its job holds
    Entry by_start       # among the server's paused units; a vehicle among the idle
    Entry as_victim
    Entry* holdings      # one for each need, among the holders of a pre-emptive resource


cdef inline void reset_unit(
    Sim* sim, Unit* unit, Node* node, int32_t index, Handler work_ends
) noexcept nogil:
    unit.node, unit.index, unit.job, unit.state = node, index, NULL, FREE
    unit.failed, unit.done, unit.wear.stop = False, False, NULL
    unit.last_kind, unit.setup_left, unit.started = -1, 0, 0
    unit.timer = new_timer(sim, WORK_ENDS, work_ends, unit)
