"""The lone queues in PyPI's cimba, which compiles each model class once with Numba."""

from functools import cache

import cimba as cb
import numpy as np

from benchmarks.peers import Figures, seeds
from benchmarks.workloads import Workload


@cache
def queue_class(units: int) -> type[cb.Model]:
    class Queue(cb.Model):
        gap: cb.Input[float]
        service: cb.Input[float]
        line: cb.Store[float]
        started: cb.Output[float]
        completed: cb.Output[float]
        waited: cb.Output[float]
        busy: cb.Output[float]

        @cb.on_start
        def clear(self):
            self.started = self.completed = self.waited = self.busy = 0.0

        @cb.process
        def arrive(self):
            while True:
                cb.hold(self.gap.next())
                self.line.put(cb.now())

        @cb.process(copies=units)
        def serve(self):
            while True:
                entry = self.line.get()
                self.waited += cb.now() - entry
                self.started += 1
                service = self.service.next()
                cb.hold(service)
                self.busy += service
                self.completed += 1

    return Queue


def queue(workload: Workload, seed: int) -> Figures:
    door, desk, _ = workload["nodes"]
    until, replications = workload["run"]["until"], workload["run"]["replications"]
    model = queue_class(desk["units"])()
    model.gap = cb.inputs.dist.exponential(mean=door["arrival"]["exp"])
    model.service = cb.inputs.dist.exponential(mean=desk["service"]["exp"])
    experiment = cb.Experiment(
        model,
        replications=replications,
        window=cb.Window(duration=until),
        seeds=np.array(seeds(workload, seed)),  # deriving them is slower than a short replication
    )
    outputs = experiment.run(workers=1, on_failure="raise")[model]
    return {
        "desk.completed": np.mean(outputs.completed.values),
        "desk.wait.mean": np.mean(outputs.waited.values / outputs.started.values),
        "desk.utilization": np.mean(outputs.busy.values) / (desk["units"] * until),
    }


MODELS = dict.fromkeys(["single", "wide", "short"], queue)
