# A table of the inverse distribution function, which is linear between its points.

cdef struct Point:
    double share  # of the draws that are at most `value`; they rise from 0 to 1
    double value


cdef int read_piecewise(Distribution* out, bytes table) except -1:
    if table is None or len(table) % sizeof(Point) or len(table) < 2 * sizeof(Point):
        raise ValueError("a table needs at least two points")
    cdef const Point* points = <const Point*><const char*>table
    cdef Py_ssize_t i, count = len(table) // sizeof(Point)
    cdef bint is_valid = points[0].share == 0 and points[count - 1].share == 1
    for i in range(1, count):
        is_valid &= points[i - 1].share <= points[i].share
        is_valid &= 0 <= points[i].value - points[i - 1].value < 1e250
    if not is_valid:
        raise ValueError("a table's shares must rise from 0 to 1, and its values with them")
    clear(out, draw_piecewise, fill_one_by_one)
    out.table, out.table_size = <const double*>points, len(table)
    return 0


cdef double draw_piecewise(const Distribution* d, Generator* source) noexcept nogil:
    cdef const Point* below = <const Point*>d.table
    cdef Py_ssize_t half, count = d.table_size // sizeof(Point) - 1
    cdef double u = one_uniform(source)
    while count > 1:
        half = count >> 1
        below += half & -<Py_ssize_t>(below[half].share <= u)
        count -= half
    cdef double part = (u - below[0].share) / (below[1].share - below[0].share)
    return (below[0].value + part * (below[1].value - below[0].value)) * d.scale
