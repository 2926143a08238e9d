# The figures of the whole model, declared as if it were a type of node.

cdef double events_in_window(Sim* sim, void* _) noexcept nogil:
    return sim.run.events - sim.run.events_before


cdef Sim a_sim
cdef NodeType* WHOLE_MODEL = node_type("model", &a_sim, 0, 0)
del TYPES_BY_NAME["model"]
figure(WHOLE_MODEL, "run.time", "time", read_time, &a_sim.now)
figure(WHOLE_MODEL, "run.events", "count", events_in_window, &a_sim)
level_figures(WHOLE_MODEL, "wip", &a_sim.wip)
