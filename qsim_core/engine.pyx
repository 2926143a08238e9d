"""The engine: one module, so that the path of a job through the nodes is inlined.

docs/architecture.md is the map of its parts. It is private to qsim.
"""

import numpy as np

__all__ = [
    "GAUGE_FIGURES", "NODE_FIGURES", "NODE_LEVELS", "NODE_STATES", "NODE_TALLIES", "OUTCOMES",
    "POOLED_PARTS", "PROBLEMS", "TALLY_FIGURES", "Engine", "RunError",
]

include "kernel/memory.pxi"
include "kernel/errors.pxi"
include "kernel/timers.pxi"
include "kernel/bitmap.pxi"
include "kernel/signals.pxi"
include "tables/reader.pxi"

include "flow/entries.pxi"
include "flow/job.pxi"
include "kernel/sorting.pxi"
include "kernel/buckets.pxi"
include "vm/attributes.pxi"
include "vm/draws.pxi"
include "vm/values.pxi"
include "vm/states.pxi"
include "vm/bytecode.pxi"
include "vm/arithmetic.pxi"
include "vm/callbacks.pxi"

include "stats/tallies.pxi"
include "stats/figures.pxi"
include "stats/gauges.pxi"
include "stats/durations.pxi"
include "stats/parts.pxi"
include "stats/observers.pxi"
include "stats/log.pxi"

include "flow/links.pxi"
include "flow/node_type.pxi"
include "flow/node.pxi"
include "flow/queue.pxi"
include "flow/routing.pxi"
include "flow/least.pxi"
include "flow/trips.pxi"
include "flow/blocking.pxi"
include "flow/timetables.pxi"
include "flow/requests.pxi"
include "flow/demand.pxi"
include "flow/granting.pxi"
include "flow/choosing.pxi"
include "flow/countdown.pxi"
include "flow/breakdown.pxi"
include "flow/causes.pxi"
include "flow/unit.pxi"
include "stats/journal.pxi"

include "logic/variables.pxi"
include "logic/conditions.pxi"
include "logic/actions.pxi"

include "nodes/server/interruption.pxi"
include "nodes/server/units.pxi"
include "nodes/server/duty.pxi"
include "nodes/server/preemption.pxi"
include "nodes/server/jockeying.pxi"
include "nodes/server/figures.pxi"
include "nodes/server/setups.pxi"
include "nodes/server/states.pxi"
include "nodes/server/groups.pxi"
include "nodes/server/batch.pxi"
include "nodes/server/displacement.pxi"
include "nodes/server/server.pxi"
include "nodes/server/service.pxi"
include "nodes/server/line.pxi"
include "nodes/server/waits.pxi"
include "nodes/server/sharing.pxi"
include "nodes/rate.pxi"
include "nodes/source.pxi"
include "nodes/burst.pxi"
include "nodes/delay.pxi"
include "nodes/junction.pxi"
include "nodes/sink.pxi"
include "nodes/buffer.pxi"
include "nodes/gate.pxi"
include "nodes/resource.pxi"
include "nodes/seize.pxi"
include "nodes/split.pxi"
include "nodes/combine.pxi"
include "nodes/transport/conveyor.pxi"
include "nodes/transport/items.pxi"
include "nodes/transport/stations.pxi"
include "nodes/transport/lanes.pxi"
include "nodes/transport/driving.pxi"
include "nodes/transport/duty.pxi"
include "nodes/transport/fleet.pxi"
include "nodes/controller.pxi"
include "nodes/dispatch.pxi"

include "stats/rows.pxi"
include "stats/problems.pxi"
include "stats/wait_graph.pxi"
include "stats/deadlocks.pxi"

include "kernel/loop.pxi"
include "kernel/run.pxi"
include "kernel/ending.pxi"
include "kernel/commands.pxi"
include "kernel/sim.pxi"
include "stats/model_figures.pxi"

include "blocks/columns.pxi"
include "blocks/sorting.pxi"
include "blocks/supply.pxi"
include "blocks/levels.pxi"
include "blocks/single.pxi"
include "blocks/desks.pxi"
include "blocks/lines.pxi"
include "blocks/state.pxi"
include "blocks/sending.pxi"
include "blocks/arrivals.pxi"
include "blocks/accounts.pxi"
include "blocks/cycles.pxi"
include "blocks/rounds.pxi"
include "blocks/reading.pxi"

include "tables/values.pxi"
include "tables/bytecode.pxi"
include "tables/nodes.pxi"
include "tables/observers.pxi"
include "tables/model.pxi"


@cython.final
cdef class Engine:
    """Runs one model's tables: whole replications, or one run in steps.

    Figures go to the rows that `open_rows` makes and `take_rows` hands over. A call that takes
    a `budget` returns after about that many events, and is repeated until it returns True.
    """

    cdef Sim* sim
    cdef Reader reader
    cdef bint busy
    cdef tuple arrays
    cdef dict deadlocks

    def __cinit__(self, dict tables not None):
        self.sim = open_sim()
        self.reader = Reader()
        self.reader.sim = self.sim
        read_tables(self.reader, tables)

    def __dealloc__(self):
        if self.sim != NULL:
            close_sim(self.sim)

    cdef int check_free(self) except -1:
        if self.busy:
            raise RuntimeError("this simulation is in use by another thread")
        return 0

    cdef bint do(self, Task task, int64_t budget, Node* node, uint64_t number) except -1:
        return self.run(Command(self.sim, task, node, number, NULL, 0, False), budget)

    cdef bint run(self, Command command, int64_t budget) except -1:
        cdef bint failed
        self.check_free()
        if command.task >= STEP and not self.sim.run.started:
            raise exception_for(self.sim)
        self.sim.budget, self.busy = min(max(budget, 0), 1LL << 60), True
        if self.reader.frame.functions:  # taking the GIL for each call would double its cost
            failed = attempt(&command)
        else:
            with nogil:
                failed = attempt(&command)
        self.busy = False
        if failed:
            self.sim.run.started = False
            raise exception_for(self.sim)
        if self.sim.graph.found.size:
            take_circles(self.sim, self.deadlocks)
        return command.reached

    def open_rows(self, int64_t count):
        """Make room for the figures of `count` replications, or readings of one run."""
        cdef Sim* sim = self.sim
        cdef int32_t i
        values = np.empty((count, sim.plan.column_count))
        series = np.empty((count, sim.plan.probe_count, sim.plan.point_count))
        troubled = np.zeros((len(PROBLEMS), sim.node_count + 1), np.int64)
        self.check_free()
        sim.rows = Rows(
            count, 0, 0, False, <double*>data_of(values), <double*>data_of(series), 0,
            <int64_t*>data_of(troubled),
        )
        self.arrays, self.deadlocks = (values, series, troubled), {}
        sim.log.visits.size = sim.graph.found.size = 0
        for i in range(sim.tally_count):
            clear_pooled(&sim.tallies[i])

    def take_rows(self):
        """(values, series, troubled, pooled extremes, deadlocks)"""
        self.check_free()
        if self.arrays is None or self.sim.rows.filled < self.sim.rows.count:
            raise RuntimeError("the rows are not full")
        self.sim.rows.count = self.sim.rows.filled = 0
        arrays, self.arrays = self.arrays, None
        return *arrays, pooled_extremes(self.sim), self.deadlocks

    def pooled_counts(self, uint32_t first, uint32_t count):
        """Up to `count` tallies from `first` on, as pooled since the rows were opened: the counts
        that are not 0, as rows of (4 * tally + part, key, count)."""
        self.check_free()
        cdef int64_t end = min(<int64_t>first + count, self.sim.tally_count)
        counts = np.empty((list_pooled(self.sim, first, end, NULL), 3), np.int64)
        list_pooled(self.sim, first, end, <int64_t*>data_of(counts))
        return counts

    def take_log(self):
        """The visits that have ended since the last call."""
        self.check_free()
        return take_visits(self.sim)

    def replicate(self, uint64_t first_seed, int64_t budget):
        """Go on filling the rows with whole runs, row k from the seed `first_seed + k`."""
        self.check_free()
        if self.sim.rows.first_seed != first_seed or not self.sim.rows.begun:
            self.sim.rows.first_seed, self.sim.rows.begun = first_seed, True
            self.sim.run.started = False
        self.do(REPLICATE, budget, NULL, 0)
        return self.sim.rows.filled == self.sim.rows.count

    def narrate(self, uint64_t seed, int64_t events):
        """Go on with a logged run, an event at a time. Returns whether it has ended, and the
        journal's new notes."""
        cdef bint is_done = False
        self.check_free()
        if self.sim.log.seen == NULL:
            open_journal(self.reader)
        while events > 0 and not is_done:
            is_done, events = self.replicate(seed, 1), events - 1
            self.do(NOTE_STATES, 0, NULL, 0)
        return is_done, take_notes(self.sim)

    @property
    def progress(self):
        """The rows filled, and the part of the next that is done, if its end is known."""
        cdef Run* run = &self.sim.run
        self.check_free()
        cdef bint under_way = run.started and run.horizon > 0
        return self.sim.rows.filled + (self.sim.now / run.horizon if under_way else 0)

    @property
    def now(self):
        """In ticks."""
        self.check_free()
        return self.sim.now

    @property
    def block_runs(self):
        """The replications that the block engine has finished."""
        self.check_free()
        return 0 if self.sim.blocks == NULL else self.sim.blocks.runs

    def start(self, uint64_t seed):
        self.do(START, 0, NULL, seed)

    def step(self, double until, int64_t budget):
        """Go on to a time in ticks, and through the events at that time."""
        self.check_free()
        if not self.sim.now <= until < INFINITY or self.sim.plan.point_count:
            raise ValueError("a run goes only forward to a finite time, and is not sampled")
        self.sim.run.ending, self.sim.run.horizon = UNTIL_HORIZON, until + 0.0
        return self.do(STEP, budget, NULL, 0)

    def record(self):
        """Fill the next row with the figures so far."""
        self.check_free()
        if self.sim.rows.filled >= self.sim.rows.count:
            raise RuntimeError("no row is open")
        self.do(RECORD, 0, NULL, 0)

    def reset_statistics(self):
        self.do(RESET_STATISTICS, 0, NULL, 0)

    def adjust(self, int32_t node, int64_t amount):
        """Set a server's units, a resource's capacity, or whether a gate is open."""
        self.check_free()
        cdef Node* target = node_at(self.reader, node)
        require(target.most_available >= 0, "the node is not adjustable")
        whole(amount, 0, target.most_available)
        self.do(ADJUST, 0, target, amount)

    @property
    def stopped(self):
        """Whether the action `stop()` has ended the run."""
        self.check_free()
        return self.sim.is_stopped

    def cell(self, int32_t index):
        self.check_free()
        return self.sim.cells[whole(index, 0, self.sim.cell_count - 1)]

    def store(self, int32_t variable, int64_t offset, double value):
        """Assign to an entry of a variable, between steps."""
        self.check_free()
        cdef Variable* target = entry_of(self.sim, variable, offset, value)
        self.run(Command(self.sim, STORE, NULL, offset, target, value, False), 0)

    def replace_time(self, int32_t node, values, int32_t value, weights):
        """Add rows to the table of values, and make one a source's gap or a server's service."""
        self.check_free()
        self.busy = True
        try:
            replace_time(self.reader, node_at(self.reader, node), values, value, weights)
        finally:
            self.busy = False
