"""`fit`, `discover` and `validate` on the command line."""

import pytest

import qsim as q

LOG = "example:pharmacy-log"
COLUMNS = "--case Ticket --activity Step --entry Joined --start Called --end Done"


def test_a_log_becomes_a_checked_model_in_two_commands(qsim, folder):
    assert qsim(f"discover {LOG} {COLUMNS} --output found.yaml").status == 0
    assert (folder / "found.yaml").read_text().startswith("# Discovered from pharmacy-log.csv")
    checked = qsim(f"validate found.yaml {LOG} {COLUMNS} --replications 200 --format json").json
    assert checked["passed"] and checked["figures"]["counter.completed"]["log"] == 186.1
    slower = f"validate found.yaml {LOG} {COLUMNS} --replications 200 --set counter.service.mean=5"
    assert qsim(f"{slower} --output page.html").status == 0
    page = (folder / "page.html").read_text(encoding="utf-8")
    assert "Does not match" in page and "The log within the model" in page


def test_a_discovered_model_can_be_json(qsim, folder):
    (folder / "log.csv").write_text("case,activity,start,end\n1,a,0,2\n2,a,5,7\n3,a,10,12")
    assert q.Model.from_dict(qsim("discover log.csv --format json").json).nodes[1].service == 2


@pytest.mark.parametrize(
    ("flags", "keys", "plot"),
    [
        (
            "--column Seconds --family gamma --unit s",
            {"n", "mean", "sd", "best", "candidates"},
            "Q-Q",
        ),
        (
            "--arrivals Joined --step 30min --period 1wk",
            {"rate", "per", "rate_factor"},
            "Poisson counts",
        ),
    ],
)
def test_fit_gives_json_and_a_page_with_plots(qsim, flags, keys, plot):
    assert qsim(f"fit {LOG} {flags} --format json").json.keys() >= keys
    assert plot in qsim(f"fit {LOG} {flags} --format html").out


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("fit log.csv --arrivals at", "give --time-format, such as %H%M"),
        ("fit log.csv --column at --timezone Nowhere", "--timezone: expected a zone"),
        ("fit log.csv --column at --output log.csv", "would be written over"),
        (f"discover {LOG}", "with --case; there are 'Ticket', 'Step'"),
        ("discover example:bank", "no example log"),
    ],
)
def test_a_refusal_names_the_flag(qsim, folder, line, words):
    (folder / "log.csv").write_text("at\n0850\n0905")
    done = qsim(line)
    assert done.status == 2 and words in done.err


def test_the_bundled_log_says_that_it_is_synthetic(qsim):
    assert qsim("example pharmacy-log").out.startswith("Synthetic")
    assert "pharmacy-log" in qsim("example").out
