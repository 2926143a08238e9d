"""The open networks in Ciw."""

from collections import Counter

import ciw

from benchmarks.peers import Figures, average, onward_share, seeds, stations
from benchmarks.workloads import Workload


def network(workload: Workload, seed: int) -> Figures:
    nodes = stations(workload)
    size = len(nodes)
    arrivals = ciw.dists.Exponential(1 / workload["nodes"][0]["arrival"]["exp"])
    layout = ciw.create_network(
        arrival_distributions=[arrivals] + [None] * (size - 1),
        service_distributions=[ciw.dists.Exponential(1 / node["service"]["exp"]) for node in nodes],
        number_of_servers=[node["units"] for node in nodes],
        routing=[
            [onward_share(node) * (to == (index + 1) % size) for to in range(size)]
            for index, node in enumerate(nodes)
        ],
    )

    def run(seed: int) -> Figures:
        ciw.seed(seed)
        simulation = ciw.Simulation(layout)
        simulation.simulate_until_max_time(workload["run"]["until"])
        completed, waited = Counter(), Counter()
        for record in simulation.get_all_records():
            completed[record.node] += 1
            waited[record.node] += record.waiting_time
        figures = {}
        for number, node in enumerate(nodes, 1):
            figures[f"{node['name']}.completed"] = completed[number]
            figures[f"{node['name']}.wait.mean"] = waited[number] / completed[number]
            figures[f"{node['name']}.utilization"] = simulation.nodes[number].server_utilisation
        return figures

    return average([run(each) for each in seeds(workload, seed)])


MODELS = dict.fromkeys(["single", "wide", "ring", "short"], network)
