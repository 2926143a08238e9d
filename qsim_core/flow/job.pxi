# Jobs, from their entry into the model to their exit.

from libc.math cimport INFINITY, NAN, fabs, floor, fmin, fmod, isinf, isnan, sqrt
from libc.string cimport memcpy, memset

from qsim_core.level cimport Level, level_add, level_area, level_max, level_set

# A job of a simple queueing network, in one cache line.
cdef struct Job:
    Job* next
    double born
    double entered     # into its present node
    double service     # the time drawn there
    Node* node         # where it is counted as present, or NULL
    Links* links       # NULL for most jobs
    int32_t kind
    int32_t window     # the statistics window in which it entered the model; 0 outside it
    double priority

# What a carrier must do for a job.
cdef struct Trip:
    int32_t pick         # the carrier's stop
    int32_t destination  # a node, or NO_TRIP

# A job of a model that needs more: see `needs_full_jobs`. The model's attributes follow it in
# memory, with nan for one that it lacks.
cdef struct FullJob:
    Job job
    Step* step         # on its kind's route; NULL before the first
    Node* prepared     # a node whose `set` and needs it has taken ahead of entering
    int64_t number
    double start       # of its first service here, or nan; this and the next three are observed
    double end
    int32_t unit
    int32_t entry_kind
    int32_t timer      # the end of its patience; -1 if none
    double due         # when a node that keeps no timer for it wants it to move
    double left        # service still to do after a pre-emption; nan before its first start
    Entry* place       # in a ranked queue
    PendingMove* move  # its choice of destination, if it has let another job go first
    RequestQueue* needs
    Request* request
    double rank        # of its request: the highest priority among its needs; at a belt its pitch
    int64_t age        # of its request
    double waited      # in waits that have ended; this and the next only at WATCHED nodes
    double waits_since  # nan while it does not wait
    Trip trip

cdef struct JobList:
    Job* first
    Job* last


cdef inline FullJob* full(Job* job) noexcept nogil:
    return <FullJob*>job


cdef inline double* attributes_of(Job* job) noexcept nogil:
    return <double*>(full(job) + 1)


cdef inline void append(JobList* jobs, Job* job) noexcept nogil:
    job.next = NULL
    if jobs.first == NULL:
        jobs.first = job
    else:
        jobs.last.next = job
    jobs.last = job


cdef inline Job* pop_first(JobList* jobs) noexcept nogil:
    cdef Job* job = jobs.first
    jobs.first = job.next
    return job


cdef inline Job* new_job(Sim* sim, int32_t kind, double priority) noexcept nogil:
    cdef Job* job = <Job*>pool_take(sim, &sim.jobs)
    job.node, job.links, job.kind, job.window, job.priority = NULL, NULL, kind, 0, priority
    if sim.full_jobs:
        init_full_job(sim, full(job))
    return job


cdef void init_full_job(Sim* sim, FullJob* job) noexcept nogil:
    cdef int32_t slot
    sim.jobs_made += 1
    job.step, job.prepared, job.number, job.rank = NULL, NULL, sim.jobs_made, 0
    job.waited, job.waits_since = 0, NAN
    job.trip.destination = NO_TRIP
    for slot in range(sim.attribute_count):
        attributes_of(&job.job)[slot] = NAN


cdef inline void free_job(Sim* sim, Job* job) noexcept nogil:
    job.window = 0
    pool_return(&sim.jobs, job)


cdef void copy_attributes(Sim* sim, Job* job, Job* model) noexcept nogil:
    """Copy all that `set` and `next` can change."""
    job.kind, job.priority, full(job).step = model.kind, model.priority, full(model).step
    full(job).prepared, full(job).needs = full(model).prepared, full(model).needs
    full(job).rank, full(job).trip = full(model).rank, full(model).trip
    memcpy(attributes_of(job), attributes_of(model), sim.attribute_count * sizeof(double))


cdef Job* clone(Sim* sim, Pool* pool, Job* model) noexcept nogil:
    """A job with the same birth, number and attributes, which does not count in `wip`."""
    cdef Job* job = <Job*>pool_take(sim, pool)
    job.born, job.node, job.links, job.window = model.born, NULL, NULL, 0
    full(job).number, job.entered = full(model).number, model.entered
    full(job).waited, full(job).waits_since = time_waited(sim, model), NAN
    copy_attributes(sim, job, model)
    return job


cdef inline double time_waited(Sim* sim, Job* job) noexcept nogil:
    cdef double since = full(job).waits_since
    return full(job).waited + (0 if isnan(since) else sim.now - since)


cdef inline void enter_model(Sim* sim, Job* job) noexcept nogil:
    job.window = sim.window
    sim.entered += 1
    level_add(&sim.wip, sim.now, 1)


cdef inline void leave_model(Sim* sim, Job* job) noexcept nogil:
    if rarely(job.links != NULL):
        leave_with_links(sim, job)
    else:
        level_add(&sim.wip, sim.now, -1)
        free_job(sim, job)
