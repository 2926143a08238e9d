"""`via`: a carrier comes between a node and the destinations of its jobs."""

from collections.abc import Mapping

from qsim.model import Model, Node
from qsim.model.errors import shown
from qsim.model.nodes.transport import Carrier
from qsim.model.trips import Floor, place_of
from qsim.theory.classes import JobClass, Trip, Unknowable


class Carriers:
    def __init__(self, model: Model, nodes: Mapping[str, Node]) -> None:
        self._nodes, self._floor = nodes, Floor(model)

    def divert(self, sender: Node, target: str, job: JobClass) -> tuple[str, JobClass]:
        """Where a job that `sender` routes to `target` goes first, and as what."""
        via = vars(sender)["via"]
        if via is None and job.origin is None:
            return target, job
        origin = sender if via else self._nodes[str(job.origin)]
        carrier, destination = self._nodes[vars(origin)["via"]], self._nodes[target]
        assert isinstance(carrier, Carrier)
        trips, job = self._floor.trips(carrier), job._replace(origin=None)
        if trips.is_on_the_way(destination):
            return target, job._replace(origin=origin.name)
        if not trips.is_needed(origin, destination):
            return target, job
        if trips.places is not None and place_of(destination) not in trips.places:
            raise Unknowable(f"its carrier has no place for {shown(target)}")
        trip = Trip(place_of(origin), place_of(destination), sender.name, target)
        return carrier.name, job._replace(trip=trip)
