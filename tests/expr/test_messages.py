"""What is refused on loading, and what stops a run: the cause, and what the carets point at."""

import pytest

import qsim as q
from tests.expr.shop import after, refusal, shop, underlined

EXPRESSIONS = [
    ("2 * sise", "there is no name 'sise'; did you mean 'size'?", "sise"),
    ("k * size", "did you mean '$k'?", "k"),
    ("$stock + size", "a variable, which is written without the $", "$stock"),
    ("$kk * size", "there is no parameter 'kk'", "$kk"),
    ("now - born", "did you mean 'job.born'?", "born"),
    ("time + 1", "did you mean 'now'?", "time"),
    ("job.bron", "a job has no 'bron'; did you mean 'born'?", "job.bron"),
    ("due-date - now", "job['due-date']", "due"),
    ("desk + 1", "'desk.waiting'", "desk"),
    ("dsek.waiting", "there is no node 'dsek'; did you mean 'desk'?", "dsek"),
    ("desk.wiating", "the server 'desk' has no 'wiating'; did you mean 'waiting'?", "desk.wiating"),
    ("out.busy", "the sink 'out' has no 'busy'", "out.busy"),
    ("colour.waiting", "write node(colour)", "colour"),
    ("node('dek').busy", "did you mean 'desk'?", "'dek'"),
    ("node(colour).busy", "'colour' is never the name of such a node", "colour"),
    ("there.waiting", "'score' of a 'least'", "there"),
    ("next.waiting", "no kind has a route", "next"),
    ("colour == red", "a label needs quotes, as in 'red'", "red"),
    ("colour == 'rde'", "no job's 'colour' is 'rde'; did you mean 'red'?", "'rde'"),
    ("colour in ['teal', 'pink']", "no job's 'colour' is 'teal'", "'teal'"),
    ("kind != 'rush'", "no job's 'kind' is 'rush'; it can be 'item'", "'rush'"),
    ("previous == 'rush'", "'previous' is never 'rush'", "'rush'"),
    ("inf if size else 1", "takes no inf", "inf if size else 1"),
    ("size == 'big'", "it is a number", "'big'"),
    ("now == 'late'", "'now' is a number", "'late'"),
    ("2 * colour", "'colour' holds a label ('red'), and a number is needed", "colour"),
    ("size + 'a'", "'a' is a label, and a number is needed", "'a'"),
    ("mode < 2", "'mode' is a label", "mode"),
    ("slots + 1", "'slots' is a list; pick an entry, as in slots[0]", "slots"),
    ("slots[3]", "positions 0 to 2, not 3", "3"),
    ("size * [1, 2][2]", "positions 0 to 1, not 2", "2"),
    ("[1, 2][size][0]", "no items to pick from", "1"),
    ("size + [1, 2]", "this is a list", "[1, 2]"),
    ("slots(1)", "slots[...]", "slots"),
    ("price['teal']", "the table has no key 'teal'", "'teal'"),
    ("price[kind]", "'kind' is never a key of the table", "kind"),
    ("stock[0]", "a list or table", "stock"),
    ("exp(size)", "write exponential(size) for a draw, or e^size for the power", "exp(size)"),
    ("size * exp(-1)", "for the power, write e^x", "-1"),
    ("tri(1, size)", "tri, high: this parameter is required", "tri(1, size)"),
    ("size * tri(3, 2, 1)", "rising order", "tri(3, 2, 1)"),
    ("gamma(1, size)", "by name", "gamma(1, size)"),
    ("lognormal(mean=1, 2)", "needs its name", "2"),
    ("triangular(1, 2, 3)", "did you mean 'tri'?", "triangular"),
    ("random(3)", "takes no parameters", "random(3)"),
    ("uniform(-1, 1)", "must be at least 0, but this can give -1", "uniform(-1, 1)"),
    ("-1 - now", "must be at least 0", "-1 - now"),
    ("sqrt(size, 2)", "sqrt takes one argument, not 2", "sqrt(size, 2)"),
    ("size / ($k - 4)", "divides by zero", "$k - 4"),
    ("size + 1e999", "too large", "1e999"),
    ("now / 1 h", "write now / (1 h)", "1 h"),
    ("size + now % 24 h", "write now % (24 h)", "24 h"),
    ("size * 2 zero", "a product needs its *", "zero"),
    ("size AND 1", "write 'and' in small letters", "AND"),
    ("size && 1", "write 'and'", "&&"),
    ("size = 1", "to compare, write ==", "="),
    ("size * 2,5", "decimals with a point", ","),
    ("(size + 1", "expected ')', but the text ends here", ""),
    ("1 if size", "expected 'else'", ""),
    ("colour == 'red", "no closing quote", "'"),
    ("make(door) + 1", "is an action", "make(door)"),
    ("__import__('os').getpid()", "expected an operator", "("),
    ("size.__class__", "there is no node 'size'", "size"),
    ("(" * 51 + "size" + ")" * 51, "nested more than 50 deep", "("),
]


@pytest.mark.parametrize(("text", "cause", "culprit"), EXPRESSIONS)
def test_a_mistake_in_an_expression_is_named_and_pointed_at(text, cause, culprit):
    message = refusal(shop, desk={"service": text})
    assert message.startswith("node 'desk', field 'service': ")
    assert cause in message
    assert (underlined(message), message.count("\n")) == (culprit, 2)


ACTIONS = [
    ("stok -= 1", "did you mean 'stock'?", "stok"),
    ("fresh = 1", "list it in 'variables', or write job.fresh for a new attribute", "fresh"),
    ("now = 1", "cannot be set", "now"),
    ("job.born = 1", "cannot be set", "job.born"),
    ("desk.units = 2", "cannot be set", "desk.units"),
    ("slots = 1", "is a list", "slots"),
    ("stock = 'none'", "a number is needed", "'none'"),
    ("mode = 3", "'mode' holds a label", "3"),
    ("mode += 1", "'mode' is a label", "mode"),
    ("stock == 1", "to assign, write one =", "stock == 1"),
    ("stock++", "write += 1", "++"),
    ("make(desk)", "there is no source 'desk'", "desk"),
    ("make(door, -1)", "cannot be negative", "-1"),
    ("print(stock)", "make(source), make(source, count) and stop()", "print(stock)"),
    ("break", "no loop", "break"),
    ("while stock: stock -= 1", "use 'for' with 'break'", "while"),
    ("if stock r = 1", "not a unit of time", "r"),
    ("if stock:\nr = 1", "expected an indented action", "r"),
    ("r = 1\n  r = 2", "indented unlike", "r"),
    ("r = 1\nelse: r = 2", "there is no 'if' for this", "else"),
    ("for size in slots: r += 1", "give the loop another name", "size"),
    ("for i in range(3): i = 2", "the loop's", "i"),
    ("for i in range(3): pass\nr = i", "there is no name 'i'", "i"),
    ("for i in range(0, 9, size): pass", "the step must be a constant", "size"),
    ("for i in stock: pass", "expected range(n)", "stock"),
    ("r = unit", "known only in a server's service", "unit"),
]


@pytest.mark.parametrize(("text", "cause", "culprit"), ACTIONS)
def test_a_mistake_in_actions_is_named_and_pointed_at(text, cause, culprit):
    message = refusal(shop, desk={"on_enter": text})
    assert message.startswith("node 'desk', field 'on_enter': ")
    assert cause in message
    assert underlined(message) == culprit


def gate(condition):
    return {"more": [{"type": "gate", "name": "gate", "open": condition, "to": "out"}]}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"door": {"times": None, "max": 1, "arrival": "size"}}, "there is no job here"),
        ({"door": {"times": None, "max": 1, "arrival": {"exp": "job.born"}}}, "no job here"),
        (gate("now > 5"), "may not read 'now'; use a variable with a timetable, or a delay"),
        (gate("job.waited > 5"), "grows with 'now'"),
        (gate("random() < 0.5"), "may not draw"),
        (gate({"mix": [[True, 1], [False, 1]]}), "may not draw"),
        (gate(lambda sim: True), "cannot be a Python function"),
        ({"variables": {"size": 1}}, "'size' is both a variable and an attribute"),
        ({"variables": {"a": "b + 1", "b": 1}}, "only those above it"),
        ({"variables": {"a": "night"}}, "write {label: night}"),
        ({"variables": {"a": "desk.waiting"}}, "starts before the nodes"),
        ({"variables": {"a": {"x": 1, "y": 2}}}, "{table: {...}}"),
        ({"variables": {"a b": 1}}, "a variable's name"),
        ({"variables": {"a": []}}, "cannot be empty"),
        ({"variables": {"a": [0] * 1_000_001}}, "1,000,000 entries in all"),
        (
            {
                "variables": {"rush": {"timetable": {"step": 1, "values": [0, 1]}}},
                "desk": {"on_enter": "rush = 1"},
            },
            "follows a timetable",
        ),
        ({"desk": {"service": {"uniform": ["2 * pi", 1]}}}, "is above high"),
        ({"desk": {"service": {"if": "size > 1", "then": 1}}}, "'service.else': this field is req"),
        ({"desk": {"service": {"by": "size", "at": [2, 1], "values": [1, 2]}}}, "must rise"),
        ({"desk": {"to": {"if": "sise", "then": "out", "else": "out"}}}, "'to.if': there is no"),
        ({"desk": {"on_enter": {"if stock": "r = 1"}}}, "needs quotes"),
        ({"desk": {"service": "size" + " + 1" * 500}}, "at most 2,000 characters"),
        ({"desk": {"on_enter": "r += 1\n" * 3000}}, "at most 20,000 characters"),
        ({"desk": {"to": "out if size else desk"}}, "a route picks with {if: condition"),
        ({"desk": {"service": {"by": "mdoe", "map": {"day": 1}}}}, "did you mean 'mode'?"),
        ({"desk": {"service": {"by": "wating", "at": [0], "values": [1]}}}, "mean 'waiting'?"),
        ({"desk": {"to": {"least": ["next"], "score": "there.present"}}}, "cannot list 'next'"),
        ({"desk": {"units": "size"}}, "expected a number, not 'size'"),
    ],
    ids=lambda case: case if isinstance(case, str) else "",
)
def test_what_a_place_does_not_allow_is_refused(changes, cause):
    assert cause in refusal(shop, **changes)


def test_a_file_gives_the_line_of_a_mistake(tmp_path):
    (tmp_path / "shop.yaml").write_text(
        "nodes:\n"
        "  - {type: source, name: door, arrival: 1, attrs: {size: 1}, to: desk}\n"
        "  - {type: server, name: desk, service: {exp: 2 * sise}, to: out}\n"
        "  - {type: sink, name: out}\n",
        encoding="utf-8",
    )
    message = refusal(q.load, tmp_path / "shop.yaml")
    assert "shop.yaml, line 3: node 'desk', field 'service." in message
    assert message.endswith("did you mean 'size'?\n    2 * sise\n        ^^^^")


def test_a_list_may_have_idle_labels_but_a_misspelt_one_gets_a_warning():
    door = {"attrs": {"colour": {"choice": {"red": 1, "green": 1}}}}
    assert shop(door=door, desk={"service": "colour in ['red', 'blue']"})._warnings == ()
    [warning] = shop(door=door, desk={"service": "colour in ['red', 'gren']"})._warnings
    assert "no job's 'colour' is 'gren'; did you mean 'green'?" in warning


def test_a_variable_or_a_scenario_may_bring_a_label_from_outside():
    assert shop(desk={"service": "mode == 'night'"})._warnings == ()
    scenarios = {"cold": {"door.attrs.colour": "blue"}}
    assert shop(desk={"service": "colour == 'blue'"}, scenarios=scenarios)._warnings == ()
    by_parameter = {"set": {"x": "'a' if $k else 'b'"}, "service": "x == 'b'"}
    assert shop(desk=by_parameter)._warnings == ()


@pytest.mark.parametrize("service", ["mode == 'dya'", {"by": "mode", "map": {"dya": 1}}])
def test_a_misspelt_label_of_a_variable_gets_a_warning(service):
    [warning] = shop(desk={"service": service})._warnings
    assert "'mode' is never 'dya'; did you mean 'day'?" in warning


def test_a_long_line_is_cut_round_the_carets():
    message = refusal(shop, desk={"service": "size + " * 100 + "sise" + " + 1" * 100})
    assert underlined(message) == "sise"
    assert max(map(len, message.split("\n")[1:])) < 100


@pytest.mark.parametrize(
    ("actions", "cause", "culprit"),
    [
        ("r = 1 + 1 / (size - 3)", "division by zero", "size - 3"),
        ("r = 1 + size % zero", "division by zero", "zero"),
        ("r = 1 + sqrt(-size)", "has no result", "sqrt(-size)"),
        ("r = slots[size]", "'3' is no position of the list", "size"),
        ("r = [1, 2][size]", "'3' is no position of the list", "size"),
        ("r = book[1][size - 2]", "'1' is no position of the list", "size - 2"),
        ("job.tint = 'teal' if size else 'red'; r = price[tint]", "'teal' is no position", "tint"),
        ("if zero: job.late = 1\nr = 2 * late", "a job has no attribute 'late'", "late"),
        ("r = uniform(size, 1)", "parameters of this draw", "uniform(size, 1)"),
        ("r = uniform(0, size, min=4)", "outside min and max", "uniform(0, size, min=4)"),
        ("for i in range(1e30): pass", "10,000,000 times", "i"),
    ],
)
def test_a_run_that_stops_names_the_node_field_expression_time_and_seed(actions, cause, culprit):
    message = refusal(after, actions)
    assert message.startswith("node 'desk', field 'on_enter': ")
    assert cause in message
    assert "(at time 2, with seed 1)" in message
    assert underlined(message) == culprit


@pytest.mark.parametrize(
    ("service", "cause"),
    [
        ("1 - size", "'-2' is not a time"),
        ({"by": "size - 4", "at": [0], "values": [1]}, "-1 is below the first number in 'at'"),
        ({"by": "size + 1", "map": {3: 1}}, "the 'size + 1' '4' matches no entry"),
    ],
)
def test_a_value_that_a_field_cannot_take_stops_the_run(service, cause):
    message = refusal(q.run, shop(desk={"service": service}))
    assert message.startswith("node 'desk', field 'service': ")
    assert cause in message
