from pathlib import Path

import pytest

from resnet_adaptive_ctrl.analysis import tuning
from resnet_adaptive_ctrl.settings import load_settings
from resnet_adaptive_ctrl.sim.airframe import load_airframe

ULOG = Path(__file__).parents[1] / "data/x500_position_mode.ulg"
COMPARE = "compare --json --seconds 5 --seeds 2 --presets paper_resnet paper_pd"
TUNE = "tune --json --jobs 1 --seconds 3 --preset paper_pd --command-rate 9 --config my.yaml"


def errors(result):
    return {name: row["rms_error_m"] for name, row in result["controllers"].items()}


def test_compare_gives_the_papers_figures_and_percentages_from_the_flights_of_fly(command):
    result = command(COMPARE, "default", "--jobs", 2, "--figures", "png")
    found = errors(result)
    flights = [command("fly --json --no-report --seconds 5 --seed", seed) for seed in (0, 1)]
    assert found["default"] == pytest.approx(sum(f["rms_error_m"] for f in flights) / 2)
    assert result["lower_error_percent"]["paper_resnet"]["paper_pd"] == pytest.approx(
        100 * (1 - found["paper_resnet"] / found["paper_pd"])
    )
    assert "<td>8.75</td>" in Path(result["report"]).read_text("utf-8")
    assert len(list(Path("flights").glob("*-figure[23].png"))) == 2


def test_a_dask_cluster_gives_the_same_results(command):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, processes=False, **options) as cluster:
        remote = command(COMPARE, "--dask", cluster.scheduler_address)
        assert cluster.workers[0].state.executed_count == 4
    assert errors(remote) == errors(command(COMPARE, "--jobs", 1))


def test_tune_resumes_lowers_the_held_out_error_and_keeps_the_users_settings(command, monkeypatch):
    Path("my.yaml").write_text("limits: {speed: 5}")
    evaluate, flown = tuning.evaluate, []

    def interrupted(problem, demands, gains):
        flown.append(gains)
        if len(flown) == 6:
            raise KeyboardInterrupt
        return evaluate(problem, demands, gains)

    monkeypatch.setattr(tuning, "evaluate", interrupted)
    command(TUNE.replace("--json", "--trials 12"), status=130)
    result = command(TUNE, "--trials", 12)
    assert (result["resumed"], len(flown)) == (4, 14)
    assert result["after"]["rms_error"] < 0.8 * result["before"]["rms_error"]
    assert result["after"]["delay_margin"] >= 0.05
    tuned = load_settings(result["settings"])
    assert (tuned.preset, tuned.limits.speed, tuned.path.seconds) == ("paper_pd", 5, 0)
    assert tuned.paper.k1 == result["gains"]["paper.k1"]


def test_tune_writes_no_gains_that_miss_the_demands(command):
    text = command("tune --jobs 1 --seconds 1 --trials 2 --delay-margin 0.9", status=1)
    assert "No gains met a delay margin of 900 ms" in text
    assert not list(Path().rglob("*.yaml"))


def test_identify_writes_an_airframe_that_the_simulator_flies(command):
    result = command("identify --json --out mine.yaml", ULOG)
    assert 1 / load_airframe("mine.yaml").attitude_gain == pytest.approx(result["lag_s"], rel=1e-3)
    assert command("fly --json --no-report --seconds 1 --airframe mine.yaml")["completed"]


def test_identify_says_when_a_flight_was_too_gentle(command):
    log = command("fly --json --no-report --seconds 20 --preset pid --set path.kind=hover")["log"]
    assert command("identify", log, status=1).count("too gentle to tell") == 4
    assert not list(Path().rglob("*.yaml"))
