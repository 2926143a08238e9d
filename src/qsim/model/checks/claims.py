"""Checks of how nodes use resources: what cannot be combined, and what is hardly meant."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from qsim.expr import Expr, Least, Number, targets
from qsim.model.checks.network import ModelUnderCheck
from qsim.model.errors import Mistake, shown
from qsim.model.fields.routes import NEXT
from qsim.model.fields.trees import value_tree
from qsim.model.jobs import texts
from qsim.model.nodes import BaseSource, Node
from qsim.model.nodes.flow import Seize
from qsim.model.nodes.needs import every_need, is_fixed
from qsim.model.nodes.server import Server


def is_ranked_on_entry(node: Node) -> bool:
    """Whether a job's place in the node's line is settled as it joins."""
    discipline = vars(node)["discipline"]
    if isinstance(discipline, str):
        return discipline != "random"
    return all(value_tree(key).reads.is_job_only for key in discipline.values())


def claim_mistakes(model: ModelUnderCheck) -> Iterator[Mistake]:
    for path, node in model.sound:
        needs = vars(node).get("needs", ())
        batch = node.batch if isinstance(node, Server) else None
        has_groups = not is_fixed(needs) or (batch and (needs or batch["same"]))
        is_random = vars(node).get("discipline") == "random"
        if (has_groups or (batch and not is_random)) and not is_ranked_on_entry(node):
            other = "'batch'" if batch else "needs that have alternatives or depend on the job"
            order = "a random order" if is_random else "a key that can change while a job waits"
            other += " together with 'same' or 'needs'" if batch and is_random else ""
            yield Mistake(f"{order} cannot be used with {other}", (*path, "discipline"))
        if not isinstance(node, Server) or not (batch or node.eject):
            continue
        lenders = [model.named.get(need["resource"]) for need in every_need(needs)]
        takers = [each.name for each in lenders if each and vars(each).get("preempt")]
        if batch and takers:
            problem = f"{shown(takers[0])} has 'preempt', which cannot be used with 'batch'"
            yield Mistake(problem, (*path, "needs"))
        if node.eject and not node.preempt and not takers and all(lenders):
            problem = (
                "no job is pre-empted here; give the server, or a resource it needs, 'preempt'"
            )
            yield Mistake(problem, (*path, "eject"))


def likely_claim_mistakes(model: ModelUnderCheck) -> Iterator[Mistake]:
    for path, piece in model.pieces:
        options = piece.options if isinstance(piece, Least) else ()
        if sum(isinstance(model.named.get(each.name), Seize) for each in options) > 1:
            yield Mistake(
                "least sees the jobs that wait at seize nodes, not whether their resources are "
                "free; use one node with needs: {first: [...]}",
                path,
            )
    yield from _ignored_priorities(model)


def _ignored_priorities(model: ModelUnderCheck) -> Iterator[Mistake]:
    claimants = defaultdict(list)
    for node in model.nodes:
        for need in every_need(vars(node).get("needs", ())):
            if "priority" not in need.written:  # type: ignore[attr-defined]
                claimants[need["resource"]].append(node.name)
    if not claimants or not model.carried.given.get("priority"):
        return
    priorities = _priorities_at_nodes(model)
    for path, node in model.sound:
        found = {each for name in claimants.get(node.name, ()) for each in priorities[name]}
        if len(found) > 1 and vars(node)["discipline"] is None:
            yield Mistake(
                "jobs of different priority claim it, but it ranks their claims by age; give it "
                "'discipline: priority', or 'discipline: fifo' if that is meant",
                path,
            )


def _values(tree: Expr) -> set[Hashable]:
    """Two stand for the many that a draw or an expression can give."""
    ends = list(tree.outcomes())
    return {end.value for end in ends if isinstance(end, Number)} | (
        set() if all(isinstance(end, Number) for end in ends) else {"low", "high"}
    )


def _priorities_at_nodes(model: ModelUnderCheck) -> defaultdict[str, set[Hashable]]:
    """Those that jobs may have at each node, as far as routes tell. Two are enough to know."""
    of_kinds = {
        name: _values(value_tree(kind["priority"]))
        for name, kind in model.kinds.items()
        if kind["priority"] is not None
    }
    found: defaultdict[str, set[Hashable]] = defaultdict(set)
    replacing, onward = set[str](), defaultdict[str, set[str]](set)
    for use in model.uses:
        node = model.node_at(use.path)
        if node is None or not use.sets or use.sets_attribute:
            continue
        if use.sets == "priority":
            found[node.name] |= _values(use.tree)
            replacing.update([node.name] if use.path[2] in ("set", "priority") else ())
        elif vars(node).get("priority") is None:
            default: set[Hashable] = {0} if isinstance(node, BaseSource) else set()
            for kind in (text for end in use.tree.outcomes() for text in texts(end)):
                found[node.name] |= of_kinds.get(kind, default)
    for path, _, tree in model.routes:
        if node := model.node_at(path):
            onward[node.name] |= {NEXT if model.is_next(to) else to for to in targets(tree)}
    onward[NEXT] |= {step["at"] for each in model.kinds.values() for step in each["route"] or ()}
    pending = list(found)
    for name in pending:  # grows
        for target in onward[name] - replacing:
            if len(found[target]) < 2 and not found[name] <= found[target]:
                found[target] |= found[name]
                pending.append(target)
    return found
