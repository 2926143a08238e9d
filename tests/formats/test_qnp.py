"""The .qnp language: what it means, how people type it, and where its mistakes are."""

import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import qsim as q
from qsim.formats import parse_model

SHOP = """\
& a till, then a packer
/DECLARE/ QUEUE GATE, TILL, PACK;
/STATION/ NAME = GATE; TYPE = SOURCE; SERVICE = EXP(0.5); TRANSIT = TILL;
/STATION/ NAME = TILL; TYPE = SERVER, MULTIPLE(3); SERVICE = EXP(1); TRANSIT = PACK;
/STATION/ NAME = PACK; SERVICE = CST(0.25); INIT = 2; TRANSIT = OUT;
/CONTROL/ TMAX = 100;
/EXEC/ BEGIN SIMUL; END;
/END/
"""
HISTORICAL = """\
/declare/ queue cpu, disk, tape, users;
/station/ name=cpu; sched=ps; service=hexp(0.1, 4); transit=disk,6,tape,3,users,1;
/station/ name=disk; sched=lifo; service=exp(0.2); transit=cpu;
/station/ name=tape; service=exp(0.3); transit=cpu,0.75,tape;
/station/ name=users; type=infinite; init=4; service=cst(5); transit=cpu;
/control/ option=nresult, trace;
/exec/ begin solve; end;
/end/
"""


def parse(text):
    return parse_model(text, "shop.qnp")


def test_a_file_gives_an_ordinary_model_with_the_shared_generator_and_plain_time():
    assert parse(SHOP) == q.Model(
        q.Source("GATE", arrival=q.Exp(mean=0.5), to="TILL"),
        q.Server("TILL", units=3, service=q.Exp(mean=1), to="PACK"),
        q.Server("PACK", service=0.25, initial=2, to="OUT"),
        q.Sink("OUT"),
        run={"until": 100, "seed": 42},
        generator="xorshift32",
        clock="plain",
    )


LINES = SHOP.splitlines(keepends=True)
RETYPED = {
    "byte-order mark": "\ufeff" + SHOP,
    "Windows line ends": SHOP.replace("\n", "\r\n"),
    "old Mac line ends": SHOP.replace("\n", "\r"),
    "lower case": SHOP.lower(),
    "one line": " ".join(SHOP.splitlines()[1:]),
    "a word a line": LINES[0] + "".join(LINES[1:]).replace(" ", "\n"),
    "tabs and no-break spaces": SHOP.replace(" = ", "\t=\u00a0"),
    "comments": SHOP.replace("\n", " & café; /END/\n\n"),
    "blocks in another order": "".join(LINES[index] for index in (1, 4, 2, 3, 5, 6, 7)),
    "properties in another order": SHOP.replace("INIT = 2; TRANSIT = OUT", "TRANSIT=OUT; INIT=2"),
    "two declarations": SHOP.replace("GATE, TILL", "GATE; QUEUE TILL"),
    "numbers": SHOP.replace("(0.5", "(.5").replace("(1)", "(1.)").replace("(3)", "(3.0)"),
    "exponents": SHOP.replace("100", "1e2").replace("0.25", "2.5E-1"),
    "short type": SHOP.replace("SERVER, MULTIPLE", "MULTIPLE"),
    "defaults": SHOP.replace("INIT", "TYPE = SERVER,SINGLE; SCHED = FIFO; INIT"),
    "bare command": SHOP.replace("BEGIN SIMUL; END;", "SIMUL;"),
}


@pytest.mark.parametrize("form", RETYPED)
def test_a_retyped_file_gives_the_same_model(form, tmp_path):
    (tmp_path / "SHOP.QNP").write_bytes(RETYPED[form].encode())
    assert q.load(tmp_path / "SHOP.QNP") == parse(SHOP)


def test_historical_files_have_delays_weights_sharing_and_hyperexponentials():
    nodes = {node.name: node for node in parse(HISTORICAL).nodes}
    assert (nodes["CPU"].discipline, nodes["DISK"].discipline) == ("sharing", "lifo")
    assert nodes["CPU"].service == q.Hyperexp(mean=0.1, sd=0.2)
    assert [(branch["to"], branch["p"]) for branch in nodes["TAPE"].to] == [
        ("CPU", 0.75),
        ("TAPE", 0.25),
    ]
    assert (nodes["USERS"].type, nodes["USERS"].time) == ("delay", 5)


def test_solve_takes_its_horizon_from_the_caller():
    model = parse(HISTORICAL)
    with pytest.raises(ValueError, match="until"):
        q.run(model)
    result = q.run(model, until=20_000)
    visits = result["CPU.completed"]
    assert result["wip.average"] == 4
    assert abs(result["DISK.completed"] - 0.6 * visits) < 4 * (0.24 * visits) ** 0.5


@pytest.mark.parametrize("suffix", ["yaml", "json", "toml"])
@pytest.mark.parametrize("text", [SHOP, HISTORICAL], ids=["open", "closed"])
def test_a_saved_model_draws_the_same_numbers(text, suffix, tmp_path):
    model = parse(text)
    model.save(tmp_path / f"copy.{suffix}")
    copy = q.load(tmp_path / f"copy.{suffix}")
    assert copy == model
    assert repr(dict(q.run(copy, until=50))) == repr(dict(q.run(model, until=50)))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("TILL, PACK;", "TILL, PACK, ^TILL;", "'TILL' is declared twice"),
        ("TILL, PACK;", "TILL, PACK, ^SPARE;", "'SPARE' has no /STATION/ block"),
        ("TILL, PACK;", "TILL, PACK, ^OUT;", "OUT is reserved"),
        ("/CONTROL/", "/STATION/ NAME=^PACK; SERVICE=CST(1); TRANSIT=OUT; /CONTROL/", "a second"),
        ("INIT = 2;", "INIT = 2; ^INIT = 3;", "a second INIT"),
        ("INIT", "^INITT", "unknown property 'INITT'; did you mean 'INIT'"),
        ("TRANSIT = PACK", "TRANSIT = ^PAK", "unknown destination 'PAK'; did you mean 'PACK'"),
        ("TRANSIT = PACK", "TRANSIT = ^GATE", "into the source 'GATE'"),
        ("SOURCE;", "SOURCE; ^INIT = 1;", "a source cannot have INIT"),
        ("PACK; SERVICE = CST(0.25);", "^PACK;", "SERVICE is missing"),
        ("CST(0.25)", "CST(^0)", "CST"),
        ("EXP(1)", "EXP(^-1)", "EXP"),
        ("EXP(1)", "EXP(^1e999)", "EXP"),
        ("EXP(1)", "EXP(1^,5)", "expected ')'"),
        ("EXP(1)", "HEXP(1, ^0.5)", "coefficient of variation"),
        ("MULTIPLE(3)", "MULTIPLE(^2.5)", "MULTIPLE"),
        ("TRANSIT = PACK", "TRANSIT = PACK, 3, ^OUT", "needs a weight"),
        ("TMAX = 100;", "TMAX = 100; ^TMAX = 5;", "a second TMAX"),
        ("/CONTROL/ TMAX = 100;\n/EXEC/ BEGIN ", "/EXEC/ BEGIN ^", "TMAX"),
        ("END;\n/END/", "END;^", "must end with /END/"),
        ("PACK;\n/STATION/ NAME = GATE", "PACK; ^CLASS A;\n/STATION/ NAME = GATE", "classes"),
        ("SERVICE = EXP(1)", "^SERVICE(A) = EXP(1)", "classes"),
        ("/DECLARE/", "/DECLARE/ ^REAL X;", "variables (REAL)"),
        ("EXP(1)", "EXP(^MU)", "variables such as 'MU'"),
        ("GATE, TILL,", "GATE, ^TILL(3),", "arrays"),
        ("SIMUL;", "SIMUL; ^PRINT(1);", "statements such as 'PRINT'"),
    ],
)
def test_a_mistake_is_reported_at_its_line_and_column(old, new, words):
    """The caret in `new` marks the place."""
    before, after = SHOP.replace(old, new).split("^")
    lines = before.split("\n")
    place = f"shop.qnp, line {len(lines)}, column {len(lines[-1]) + 1}: "
    with pytest.raises(q.ModelError, match=f"^{re.escape(place)}.*{re.escape(words)}.*\\Z"):
        parse(before + after)


def test_all_mistakes_are_reported_at_once():
    with pytest.raises(q.ModelError, match=r"line 3.*\n.*line 4.*\n.*line 5.*\Z"):
        parse(SHOP.replace("EXP", "EPX").replace("= OUT", "= OUTT"))


def test_a_network_without_customers_is_refused():
    with pytest.raises(q.ModelError, match=r"line 7.*nobody to simulate"):
        parse(HISTORICAL.replace("init=4;", ""))


WORD = re.compile(r"/\w+/|[\w.]+|\S")
SOURCES = [WORD.findall("".join(LINES[1:])), WORD.findall(HISTORICAL)]
ODD = ["0", "-1", "1e400", "1e-400", "1e100", "9" * 400, "wip", "run", "next", "&", '"', "ß", "\n"]
PIECES = st.sampled_from([*SOURCES[0], *SOURCES[1], *ODD]) | st.text(max_size=4)
EDITS = st.tuples(st.integers(0, 100), st.integers(0, 2), st.lists(PIECES, max_size=2))


@settings(max_examples=600, derandomize=True, database=None, deadline=None)
@given(st.sampled_from(SOURCES), st.lists(EDITS, min_size=1, max_size=3))
def test_any_text_gives_a_model_or_a_model_error(source, edits):
    words = list(source)
    for place, removed, added in edits:
        words[place : place + removed] = added
    with suppress(q.ModelError):
        model = parse(" ".join(words))
        assert q.Model.from_dict(model.to_dict()) == model
