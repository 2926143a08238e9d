import warnings

import pytest

import qsim as q
from tests.engine.plant import model, node, server, sink, source

TABLE = {"door": {"desk": 3}}
SQUARE = {"door": {"door": 0, "desk": 1.5}, "desk": {"door": 4, "desk": 0}}


def fleet(**fields):
    return node("agv", "cart", None, **{"distances": TABLE, "speed": 1} | fields)


def on_lanes(*edges, **graph):
    return fleet(distances=None, graph={"edges": list(edges), **graph})


def belt(**fields):
    usual = {"length": 9, "speed": 1, "pitch": 1, "stations": {"door": 0, "desk": 5}}
    return node("conveyor", "cart", None, **usual | fields)


def shop(carrier, *more, **door):
    return model(source(**{"rate": 1, "via": "cart"} | door), server(), carrier, *more)


@pytest.mark.parametrize(
    ("carrier", "door", "words"),
    [
        (fleet(), {"via": "crat"}, "field 'via': there is no node 'crat'; did you mean 'cart'"),
        (fleet(), {"via": "desk"}, "`via` names a fleet"),
        (fleet(), {"via": None}, "'to': this field is required, unless some node names"),
        (fleet(), {"place": "dor"}, "field 'place': .* no place 'dor'; did you mean 'door'"),
        (fleet(distances={"door": {"x": 1}}), {}, "node 'desk'.* carries jobs from 'door'"),
        (fleet(distances={"door": {"x": 1}, "desk": {}}), {}, "from 'door' to 'desk', and that"),
        (fleet(), {"to": "cart"}, "'cart' has no `to` of its own"),
        (fleet(), {"rate": None, "arrival": 0, "on_full": "block"}, "a gap of 0"),
        (fleet(home="shed"), {}, "field 'home': there is no place 'shed'"),
        (fleet(pick="door"), {}, "field 'drop': this field is required"),
        (fleet(via="cart"), {}, "only by another carrier"),
        (fleet(distances=None), {}, "unless there are `distances`"),
        (fleet(graph={"edges": []}), {}, "cannot be used together with 'graph'"),
        (fleet(speed={"by": "kind", "map": {"item": 0}}), {}, "must be positive"),
        (fleet(distances="absent.csv"), {}, "absent.csv: there is no such file"),
        (on_lanes(["door", "desk"]), {}, "give this lane a length"),
        (on_lanes(["door", "desk", 1], nodes=["door"]), {}, "there is no place 'desk'"),
        (on_lanes(["door", "desk", 1, {"oneway": True}]), {}, "no path leads from 'desk'"),
        (on_lanes(["door", "desk", 1, {"capacity": 0}]), {}, "capacity"),
        (belt(stations={"door": 5, "desk": 0}), {}, "'desk' lies before 'door'"),
        (belt(stations={"door": 0, "desk": 10}), {}, "beyond the belt's length"),
        (belt(stations=None, loop=True), {}, "a loop needs `stations`"),
        (belt(loop=True) | {"to": "out"}, {}, "a loop has no end"),
        (belt(pitch={"by": "kind", "map": {"item": 10}}), {}, "no item fits"),
        (belt() | {"to": "out"}, {"via": None}, "'stations': this field is for `via`"),
    ],
)
def test_a_mistake_in_transport_is_named(carrier, door, words):
    with pytest.raises(q.ModelError, match=words):
        shop(carrier, **door)


def test_the_next_step_of_a_route_must_be_at_a_place():
    nodes = source("next", rate=1), server(1, "next", "door2", place="door", via="cart")
    with pytest.raises(q.ModelError, match=r"node 'lathe'.*no place 'lathe'"):
        model(
            *nodes,
            server(1, "next", "lathe"),
            fleet(),
            kinds={"item": {"route": ["door2", "lathe", "out"]}},
        )


def test_likely_mistakes_in_transport_get_a_warning():
    direct = belt(stations=None) | {"to": "desk"}
    for built, words in (
        (shop(direct, via=None, to="cart"), "put a buffer between them"),
        (shop(fleet(), sink("bin") | {"place": "dsk"}), "no job is carried there; did you mean"),
        (shop(fleet(distances={"door": {"desk": 3}, "desk": {"door": 0}})), "leave the entry out"),
    ):
        [warning] = built._warnings
        assert words in warning
    assert not shop(direct, via=None, to="cart", on_full="block")._warnings
    assert not shop(belt())._warnings


@pytest.mark.parametrize(
    "text",
    [
        "from,door,desk\ndoor,0,1.5\ndesk,4,0\n",
        ",door,desk\r\ndoor,0,1.5\r\n\r\ndesk,4,0\r\n,,\r\n",
        "\ufeffDistances, in metres\n\nFrom \\ To, Door, DESK\ndoor, 0, 1.5\ndesk, 4, 0\n",
        ";door;desk;\ndoor;0;1,5;\ndesk;4;0;\n",
        "\t\tTo\t\n\t\tdoor\tdesk\nFrom\tdoor\t0\t1.5\n\tdesk\t4\t0\n",
        "From,To,Metres\ndoor,door,0\ndoor,desk,1.5\ndesk,door,4\ndesk,desk,0\n",
    ],
)
def test_a_from_to_table_is_read_as_people_save_it(tmp_path, text):
    (file := tmp_path / "ways.csv").write_bytes(text.encode())
    assert shop(fleet(distances=str(file))) == shop(fleet(distances=SQUARE))


def test_a_workbook_with_half_a_table_is_read_and_kept_in_the_saved_model(tmp_path):
    book = pytest.importorskip("openpyxl").Workbook()
    for row in (["Plant 2"], [], [None, "door", "desk"], ["door", "-", 3], ["desk", None, "-"]):
        book.active.append(row)
    book.save(file := tmp_path / "ways.xlsx")
    built = shop(fleet(distances=file), rate=None, times=[0, 0])
    file.unlink()
    for suffix in ("yaml", "json", "toml"):
        built.save(saved := tmp_path / f"shop.{suffix}")
        assert q.load(saved) == built
    with warnings.catch_warnings(action="ignore"):
        assert q.run(built)["out.last"] == 3 + 3 + 3 + 1


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (",door,desk\ndoor,0,3 m\n", "row 2.*'desk'.*'3 m' is not a distance"),
        (",door,desk\ndoor,0,-3\n", "'-3' is not a distance"),
        (",door,desk\ndoor,0,3\n,3,0\n", "row 3.*the name of a place"),
        (",door,desk\ndoor,0,3\ndoor,0,4\n", "row 3.*given twice"),
        (",door,desk\ndoor,0,1,5\n", "row 2: more cells"),
        (",door,door\ndoor,0,1\n", "two columns have this header"),
        ("nothing here\n", "begins with a row of places"),
    ],
)
def test_a_bad_from_to_table_is_refused_with_its_row(tmp_path, text, words):
    (file := tmp_path / "ways.csv").write_text(text, encoding="utf-8")
    with pytest.raises(q.ModelError, match=f"field 'distances': .*ways.csv.*{words}"):
        shop(fleet(distances=str(file)))


def test_the_places_of_an_included_file_follow_the_names_of_its_nodes(tmp_path):
    (tmp_path / "ways.csv").write_text(",tray,mill\ntray,,3\n", encoding="utf-8")
    (tmp_path / "cell.yaml").write_text(
        """
        params: {exit: out}
        nodes:
          - {type: buffer, name: tray, via: cart, to: mill}
          - {type: server, name: mill, service: 1, via: belt, to: rack}
          - {type: buffer, name: rack, place: dock, to: $exit}
          - {type: agv, name: cart, speed: 1, home: mill, distances: ways.csv}
          - {type: conveyor, name: belt, speed: 1, length: 9, pitch: 1,
             stations: {mill: 0, dock: 5}}
        """,
        encoding="utf-8",
    )
    (tmp_path / "plant.yaml").write_text(
        """
        nodes:
          - {type: source, name: door, times: [0], to: left.tray}
          - {include: cell.yaml, name: left, with: {exit: right.tray}}
          - {include: cell.yaml, name: right, with: {exit: out}}
          - {type: sink, name: out}
        run: {until: empty}
        """,
        encoding="utf-8",
    )
    assert q.run(q.load(tmp_path / "plant.yaml"))["out.last"] == 2 * (3 + 3 + 1 + 5)
