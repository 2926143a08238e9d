"""The groups that the block engine runs one after another: single nodes, lines and cycles."""

from typing import Any, NamedTuple

from qsim.lowering.engines.allowed import needs_no_job, refusal, sets_kind
from qsim.lowering.engines.links import components, receivers, senders_to
from qsim.lowering.rows.context import Row
from qsim.lowering.tables import ModelTables

_MOST_PLACES = 4096
_FEWEST_SERVERS_IN_A_CYCLE = 3  # a shorter one lets so few jobs by at a time that it gains nothing


class Group(NamedTuple):
    """`senders` is for a cycle: for each of its nodes, those within it that feed that node."""

    kind: str
    nodes: list[int]
    senders: list[list[int]] | None = None


def groups(network: ModelTables) -> list[Group]:
    """Each comes after those that feed it."""
    return _Grouping(network).groups()


class _Grouping:
    def __init__(self, network: ModelTables) -> None:
        self._network = network
        self._rows: list[Row] = network.tables["nodes"]
        self._values: list[Any] = network.tables["values"]
        self._receivers = receivers(network.tables)
        self._senders = senders_to(self._receivers)

    def groups(self) -> list[Group]:
        found = []
        for nodes in components(self._receivers, self._senders):
            node = nodes[0]
            if len(nodes) > 1 or node in self._receivers[node]:
                found.append(self._cycle(nodes))
            elif "queue" in self._rows[node]:
                if len(self._senders[node]) != 1 or self._blocker(self._senders[node][0]) != node:
                    raise refusal(self._network, node, "queue")
            elif "breakdown" in self._rows[node] or self._blocker(node) is not None:
                found.append(self._line(node))
            else:
                found.append(Group("node", nodes))
        return found

    def _blocker(self, node: int) -> int | None:
        """The server with a finite queue to which a node sends all its jobs, if there is one."""
        if "to" not in self._rows[node]:
            return None
        route = self._values[self._rows[node]["to"]]
        return route[1] if route[0] == "target" and "queue" in self._rows[route[1]] else None

    def _line(self, head: int) -> Group:
        nodes = [head]
        while (blocker := self._blocker(nodes[-1])) is not None:
            if len(self._senders[blocker]) != 1 or self._rows[blocker]["queue"] > _MOST_PLACES:
                raise refusal(self._network, blocker, "queue")
            if self._rows[blocker].get("set"):
                raise refusal(self._network, blocker, "set")
            nodes.append(blocker)
        is_fed = self._rows[head]["type"] != "server"
        if is_fed and not self._can_be_blocked(self._rows[head]):
            raise refusal(self._network, nodes[1], "queue")
        for node in nodes[is_fed:]:
            self._require_single(node)
        return Group("line", nodes)

    def _can_be_blocked(self, row: Row) -> bool:
        is_plain = "arrival" in row and "rate" not in row and "batch" not in row
        return is_plain and row.get("on_full") == "block"

    def _cycle(self, nodes: list[int]) -> Group:
        members = set(nodes)
        inner = {node: members.intersection(self._receivers[node]) for node in nodes}
        servers = [node for node in nodes if self._rows[node]["type"] == "server"]
        is_closed = all(len(inner[node]) == len(self._receivers[node]) for node in nodes)
        if is_closed or len(servers) < _FEWEST_SERVERS_IN_A_CYCLE:
            raise refusal(self._network, nodes[-1], "to")
        for node in nodes:
            row = self._rows[node]
            if row["type"] == "delay" or any(node in inner[other] for other in inner[node]):
                raise refusal(self._network, node, "to")
            for key in ("queue", "breakdown", "set"):
                if key in row and (key != "set" or sets_kind(row)):
                    raise refusal(self._network, node, key)
        for node in servers:
            self._require_single(node)
        senders = [[each for each in self._senders[node] if each in members] for node in nodes]
        return Group("cycle", nodes, senders)

    def _require_single(self, node: int) -> None:
        """Lines and cycles take servers of one unit, always on duty, whose jobs are all alike."""
        row = self._rows[node]
        for key in ("schedule", "shifts", "renege"):
            if key in row:
                raise refusal(self._network, node, key)
        if row["units"] != 1:
            raise refusal(self._network, node, "units")
        if "job_service" in row or not needs_no_job(self._values, row.get("service")):
            raise refusal(self._network, node, "service")
