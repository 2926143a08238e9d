"""From the stations of a .qnp file to the data of a model."""

from collections.abc import Iterator

from qsim.formats.qnp.parser import Script, Station
from qsim.formats.qnp.properties import Fields
from qsim.model.errors import Mistake, did_you_mean, shown

_EXIT = "OUT"
_DEFAULT_SEED = 42


def model_data(script: Script) -> Fields:
    stations = {station.name.text: station for station in script.stations}
    nodes = [node for queue in script.queues for node in _nodes(stations[queue.text])]
    if any(to.text == _EXIT for station in script.stations for to, _ in station.fields["to"]):
        nodes.append({"type": "sink", "name": _EXIT})
    return {
        "nodes": nodes,
        "run": {"until": script.tmax, "seed": _DEFAULT_SEED},
        "generator": "xorshift32",
        "clock": "plain",
    }


def _nodes(station: Station) -> Iterator[Fields]:
    name, fields = station.name.text, station.fields
    route = [{"to": target.text, "p": weight} for target, weight in fields["to"]]
    node = {"type": fields["type"], "name": name, "to": route if route[1:] else route[0]["to"]}
    if fields["type"] == "server":
        yield fields | node
    elif fields["type"] == "source":
        yield node | {"arrival": fields["service"]}
    else:
        yield node | {"time": fields["service"]}
        if fields.get("initial"):  # a delay starts empty, so a burst brings its customers
            yield {"type": "burst", "name": f"{name} INIT", "count": fields["initial"], "to": name}


def name_mistakes(script: Script) -> Iterator[Mistake]:
    defined = {station.name.text for station in script.stations}
    declared: set[str] = set()
    for queue in script.queues:
        if queue.text == _EXIT:
            yield queue.mistake(f"{_EXIT} is reserved for leaving the network")
        elif queue.text in declared:
            yield queue.mistake(f"{shown(queue.text)} is declared twice")
        elif queue.text not in defined:
            yield queue.mistake(f"{shown(queue.text)} has no /STATION/ block")
        declared.add(queue.text)

    sources = {each.name.text for each in script.stations if each.fields["type"] == "source"}
    seen: set[str] = set()
    for station in script.stations:
        name = station.name
        if name.text not in declared:
            hint = did_you_mean(name.text, declared)
            yield name.mistake(f"{shown(name.text)} is not declared as a QUEUE{hint}")
        elif name.text in seen:
            yield name.mistake(f"{shown(name.text)} has a second /STATION/ block")
        seen.add(name.text)
        for mistake in _station_mistakes(station, declared, sources):
            yield mistake._replace(node=name.text)


def run_mistakes(script: Script) -> Iterator[Mistake]:
    if command := script.command:
        fields = [station.fields for station in script.stations]
        if not any(each["type"] == "source" or each.get("initial") for each in fields):
            yield command.mistake("there is nobody to simulate: add a SOURCE, or an INIT")
        if command.text == "SIMUL" and script.tmax is None:
            yield command.mistake("SIMUL needs a /CONTROL/ section with TMAX")


def _station_mistakes(station: Station, declared: set[str], sources: set[str]) -> Iterator[Mistake]:
    for required in ("SERVICE", "TRANSIT"):
        if required not in station.keywords and station.is_whole:
            yield station.name.mistake(f"{required} is missing")
    if station.fields["type"] == "source" and station.fields.get("initial"):
        yield station.keywords["INIT"].mistake("a source cannot have INIT")
    for target, _ in station.fields.get("to", ()):
        if target.text in sources:
            yield target.mistake(f"TRANSIT cannot lead into the source {shown(target.text)}")
        elif target.text != _EXIT and target.text not in declared:
            hint = did_you_mean(target.text, [*declared, _EXIT])
            yield target.mistake(f"unknown destination {shown(target.text)}{hint}")
