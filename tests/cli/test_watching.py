import openpyxl

RULES = """\
variables: {stock: 1}
nodes:
  - {type: source, name: door, times: [1, 2], attrs: {n: 1}, to: till}
  - {type: gate, name: till, open: stock > 0, on_leave: stock -= 1, to: out}
  - {type: sink, name: out}
  - {type: controller, name: van, when: stock == 0, after: 3, do: stock += 2; stock -= 0}
run: {until: 4.5}
"""


def told(qsim, folder, flags="", text=RULES):
    (folder / "rules.yaml").write_text(text)
    done = qsim(f"trace rules.yaml {flags}")
    return done, [" ".join(line.split()) for line in done.out.splitlines()]


def test_a_trace_tells_each_event_assignment_and_opening(qsim, folder):
    _, lines = told(qsim, folder)
    assert lines[lines.index("2 job 2 comes from door") :] == [
        "2 job 2 comes from door",
        "2 job 2: n = 1",
        "2 job 2 enters till",
        "4 van acts",
        "4 stock = 2, at van",
        "4 stock = 2, at van",
        "4 till opens",
        "4 stock = 1, at till, for job 2",
        "4 job 2 leaves till",
        "4 job 2 ends at out",
    ]


def test_a_trace_of_one_job_or_one_node(qsim, folder):
    assert all("job 1" in line for line in told(qsim, folder, "--job 1")[1])
    assert told(qsim, folder, "--node van --until 4")[1][0] == "4 van acts"
    assert told(qsim, folder, "--job 7")[1] == ["Nothing happens to job 7 in this run."]
    done, _ = told(qsim, folder, "--node vam")
    assert done.status == 2 and "did you mean 'van'" in done.err


def test_a_trace_leads_up_to_an_error(qsim, folder):
    done, lines = told(qsim, folder, text=RULES.replace("stock -= 0", "stock /= stock - 2"))
    assert (done.status, lines[-1]) == (2, "4 stock = 2, at van")


def test_animate_writes_a_page(qsim, folder):
    assert qsim("animate desk.yaml --output run.html --from 10 --to 20 --seed 4").status == 0
    assert "with seed 4, from 10 to 20." in (folder / "run.html").read_text(encoding="utf-8")
    done = qsim("animate desk.yaml --output run.gif")
    assert done.status == 2 and "must end in .html" in done.err


def test_optimize_and_sensitivity_from_the_command_line(qsim, folder):
    search = "optimize desk.yaml --vary c=1..3,5 --minimize $c --require desk.wait.mean<0.5"
    assert qsim(f"{search} --budget 1000 --format json").json["best"]["values"] == {"c": 2}
    moves = "sensitivity desk.yaml --metrics desk.wait.mean --vary c=1,2"
    effect = qsim(f"{moves} --format json").json["effects"]["c"]["desk.wait.mean"]
    assert (effect["low"]["verdict"], effect["high"]["verdict"]) == ("same", "lower")
    assert qsim(f"{moves} --output r.xlsx").status == 0
    assert openpyxl.load_workbook(folder / "r.xlsx").sheetnames == ["Summary", "Figures"]
    assert qsim(f"{moves} --format xlsx").status == 2


def test_a_trace_ends_with_the_run(qsim, folder):
    """The gate goes on opening and shutting, but the job has left for a pack that never fills."""
    text = """nodes:
  - {type: source, name: door, times: [1], to: lock}
  - {type: gate, name: lock, shifts: {period: 4, windows: [[2, 3]]}, to: box}
  - {type: combine, name: box, size: 2, to: out}
  - {type: sink, name: out}
run: {until: empty}"""
    assert told(qsim, folder, text=text)[1][-2:] == [
        "2 job 1 enters box",
        "2 job 1 is still at box",
    ]
