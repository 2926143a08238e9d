# Parts: a measure's further tallies, one for each period or for each label.

cdef struct Parts:
    double every   # in ticks; 0 if they go by label
    double period  # after which the periods fold together; 0 if they do not
    Attribute attribute
    double* labels  # ascending
    int32_t count
    Tally** tallies  # NULL for a part that is not wanted


cdef Parts* read_parts(Reader reader, dict row) except NULL:
    """{tallies, every, period} or {tallies, attribute, labels}"""
    cdef Parts* parts = <Parts*>reserve(reader, 1, sizeof(Parts))
    cdef int32_t i, count
    tallies = tuple(row.pop("tallies"))
    parts.count = length(tallies, 1)
    parts.tallies = <Tally**>reserve(reader, parts.count, sizeof(Tally*))
    for i in range(parts.count):
        if tallies[i] is not None:
            parts.tallies[i] = tally_at(reader, tallies[i])
    if "every" in row:
        parts.every, parts.period = row.pop("every"), row.pop("period")
        require(0 < parts.every < INFINITY and parts.period >= 0, "a period has no length")
    else:
        read_attribute_row(reader, &parts.attribute, row.pop("attribute"))
        parts.labels = ascending(reader, row.pop("labels"), &count)
        require(count == parts.count, "labels and tallies differ in number")
    require_all_read(row)
    return parts


cdef void observe_part(Sim* sim, Parts* parts, Job* job, double came, double value) noexcept nogil:
    """`came` is when the job came to the node. Within rounding of a period's start, it is in it."""
    cdef int32_t index
    if parts.every:
        came += 1e-9 * parts.every
        came = fmod(came, parts.period) if parts.period else came
        index = <int32_t>max(min(came / parts.every, parts.count - 1), 0)
    else:
        index = find_key(parts.labels, parts.count, read_attribute(sim, parts.attribute, job))
    if index >= 0 and parts.tallies[index] != NULL:
        observe(sim, parts.tallies[index].buffer, value)
