# Setups: the first part of a unit's work, when its last job was of another kind.
#
# No event marks a setup's end. So its time is counted in full when the unit starts or resumes,
# and what is still to come is taken off when the unit is interrupted or the figure is read.

cdef inline void count_setup(Sim* sim, Server* server, Unit* unit, double span) noexcept nogil:
    """The unit is about to work for `span`."""
    cdef double setup = max(span - unit.work, 0)
    unit.setup_ends = sim.now + setup
    server.time_setting_up += setup


cdef inline double setup_to_come(Sim* sim, Unit* unit) noexcept nogil:
    return max(unit.setup_ends - sim.now, 0) if unit.state == WORKING else 0


cdef double setups_to_come(Sim* sim, Server* server) noexcept nogil:
    cdef double total = 0
    cdef int64_t i
    for i in range(server.units.made if server.node.features & SETUPS else 0):
        total += setup_to_come(sim, server.units.all[i])
    return total


cdef double setting_up_share(Sim* sim, void* target) noexcept nogil:
    cdef Server* server = <Server*>target
    return share_of_units(sim, server, server.time_setting_up - setups_to_come(sim, server))
