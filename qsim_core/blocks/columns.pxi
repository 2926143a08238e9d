# Columns: the block engine's lists of jobs, each with one array for every quantity.

from libc.stdlib cimport malloc
from libc.string cimport memmove

from qsim_core.compiler cimport take_less

cdef extern from "columns.h" nogil:
    double sum_gaps "qsim_sum_gaps"(const double* later, const double* earlier, int64_t count)
    void write_gaps "qsim_gaps"(const double* later, const double* earlier, double* out, int64_t n)
    int64_t count_later "qsim_count_later"(const double* one, const double* other, int64_t count)
    int64_t count_tiny "qsim_count_tiny"(const double* spans, double bound, int64_t count)
    void write_visits "qsim_visits"(
        const double* arrivals, const double* frees, const double* ends, double* starts,
        double* waits, double* responses, int64_t count,
    )

cdef enum:
    KEPT_CAPACITY = 1 << 15  # larger columns give their memory back once they are empty

# The rows from `head` to `next` have been dealt with and wait to be counted in the figures; those
# from `next` to `tail` are still to come. Only the first `width` columns exist.
cdef struct Columns:
    double* time
    double* job      # the bits of its address; its birth if the model needs no jobs
    double* span     # since the job entered the node
    double* service
    double* wait
    int64_t head
    int64_t next
    int64_t tail
    int64_t capacity
    int64_t history  # rows before `head` that must stay readable
    int width
    Columns* older   # chains all the columns of an engine


cdef void open_columns(Blocks* blocks, Columns* rows, int width) noexcept nogil:
    rows.width, rows.older, blocks.columns = width, blocks.columns, rows


cdef inline Job* job_in(double cell) noexcept nogil:
    return <Job*><size_t>bits_of(cell)


cdef inline double cell_of(Job* job) noexcept nogil:
    return from_bits(<size_t>job)


cdef inline void copy_cells(double* to, const double* cells, int64_t count) noexcept nogil:
    if count > 0:
        memcpy(to, cells, count * sizeof(double))


cdef inline void make_room(Sim* sim, Columns* rows, int64_t count) noexcept nogil:
    """Make room for `count` more rows, and one to spare. The rows may move."""
    if rarely(rows.tail + count >= rows.capacity):
        move_rows(sim, rows, count)


cdef void move_rows(Sim* sim, Columns* rows, int64_t count) noexcept nogil:
    """Move the rows in use to the front, of larger arrays if they would fill most of these."""
    cdef int64_t first = rows.head - rows.history, kept = rows.tail - first
    cdef int64_t capacity = rows.capacity, k
    cdef double* cells = rows.time
    if 3 * (kept + count) >= 2 * capacity:
        capacity = (2 * (kept + count) | 15) + 9
        cells = <double*>malloc(capacity * rows.width * sizeof(double))
        need_memory(sim, cells != NULL)
    for k in range(rows.width if kept else 0):
        memmove(cells + k * capacity, rows.time + k * rows.capacity + first, kept * sizeof(double))
    if cells != rows.time:
        free(rows.time)
    rows.time, rows.capacity = cells, capacity
    rows.job = cells + min(1, rows.width) * capacity
    rows.span = cells + min(2, rows.width) * capacity
    rows.service = cells + min(3, rows.width) * capacity
    rows.wait = cells + min(4, rows.width) * capacity
    rows.head, rows.next, rows.tail = rows.head - first, rows.next - first, rows.tail - first


cdef inline void empty_columns(Columns* rows) noexcept nogil:
    rows.head = rows.next = rows.tail = 0
    if rarely(rows.capacity > KEPT_CAPACITY):
        free(rows.time)
        rows.time, rows.capacity = NULL, 0


cdef inline void drop_counted(Sim* sim, Columns* rows) noexcept nogil:
    """Forget the rows before `next`. Going back to the front keeps the columns in the cache."""
    rows.head = rows.next
    if rows.head == rows.tail and rows.history == 0:
        empty_columns(rows)
    elif rows.head > 4 * (rows.tail - rows.head + rows.history):
        move_rows(sim, rows, 0)


cdef inline int64_t rows_up_to(const double* times, int64_t count, double time) noexcept nogil:
    """How many of the ascending times are at most `time`."""
    if count == 0 or times[count - 1] <= time:
        return count
    return count_up_to(times, count, time)


cdef inline int64_t pass_up_to(Columns* rows, double time) noexcept nogil:
    """Move `next` past the rows up to a time, and return their number."""
    cdef int64_t count = rows_up_to(rows.time + rows.next, rows.tail - rows.next, time)
    rows.next += count
    return count


cdef inline int64_t uncounted(const Columns* rows) noexcept nogil:
    return rows.next - rows.head


cdef inline double* times_of(const Columns* rows) noexcept nogil:
    return rows.time + rows.head


cdef inline void add_row(
    Sim* sim, Columns* rows, double time, double job, double span
) noexcept nogil:
    make_room(sim, rows, 1)
    rows.time[rows.tail], rows.job[rows.tail], rows.span[rows.tail] = time, job, span
    rows.tail += 1
