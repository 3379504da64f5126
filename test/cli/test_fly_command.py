import subprocess
import sys
from pathlib import Path

import pytest

from resnet_adaptive_ctrl.analysis.log_reader import read_log

QUICK = "fly --json --no-report --seconds 1"


def test_help_imports_nothing_heavy():
    code = (
        "import sys; from resnet_adaptive_ctrl.cli.main import build_parser\n"
        "print(build_parser().format_help(), {'numpy', 'yaml', 'numba'} & set(sys.modules))"
    )
    text = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert "identify" in text
    assert text.endswith("set()\n")


def test_a_flight_leaves_a_log_and_a_report_that_agree_with_it(command):
    result = command("fly --json --seconds 3 --out here --note", "first try")
    assert result["completed"]
    assert 0 < result["rms_error_m"] < 0.1
    assert result["path_seconds"] == pytest.approx(3, abs=0.05)
    assert "first try" in Path(result["report"]).read_text("utf-8")
    again = command("report --json --figures pdf --tolerance 1e-5", result["log"], status=1)
    assert again["flights"][0]["rms_error_m"] == pytest.approx(result["rms_error_m"])
    assert again["report"] != result["report"]
    assert next(Path("here").glob("*-error.pdf")).read_bytes().startswith(b"%PDF")


def test_a_flight_depends_on_its_seed_alone(command):
    first, second, other = (command(QUICK, "--seed", seed) for seed in (0, 0, 1))
    assert first["rms_error_m"] == second["rms_error_m"] != other["rms_error_m"]
    assert read_log(first["log"]).ticks.tobytes() == read_log(second["log"]).ticks.tobytes()


def test_options_overrule_the_file_and_both_overrule_the_scenario(command):
    Path("my.yaml").write_text(
        "/**: {ros__parameters: {preset: indi, use_sim_time: true, path: {lap_s: 30, width: 2}}}"
    )
    line = "--scenario agile --config my.yaml --preset pid --set path.width=3"
    settings = read_log(command(f"{QUICK} {line}")["log"]).settings
    assert [settings[key] for key in ("preset", "path.lap_s", "path.width")] == ["pid", 30, 3]


def test_a_track_is_flown_to_its_last_row(command):
    Path("my track.csv").write_text("t;x;y;z\n0;1;0;3\n4;3,5;0;3\n8;3,5;2;4\n")
    ticks = read_log(command("fly --json --no-report --track", "my track.csv")["log"]).ticks
    assert ticks[ticks["phase"] == 5]["position"][-1] == pytest.approx([3.5, 2, 4], abs=0.1)


def test_weights_are_saved_and_flown_and_a_wrong_file_is_refused(command):
    cold = command(f"{QUICK} --save-weights w.npz")
    assert command(f"{QUICK} --weights w.npz")["rms_error_m"] != cold["rms_error_m"]
    assert "shape" in command(f"{QUICK} --weights w.npz --set network.neurons=4", status=2)


def test_a_flight_that_ends_early_exits_with_1_and_its_cause(command):
    Path("s.yaml").write_text("faults: [{kind: pilot, at: 13}]")
    result = command("fly --json --no-report --scenario s.yaml", status=1)
    assert not result["completed"]
    assert result["cause"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("fly --preset best", "preset must be one of"),
        ("fly --config absent.yaml", "absent.yaml: No such file"),
        ("fly --scenario storm", "neither a file nor a scenario"),
        ("fly --set path.lap=3", "did you mean path.lap_s"),
        ("fly --set path.lap_s", "KEY=VALUE"),
        ("fly --set path.lap_s=[", "must be a finite number"),
        ("fly --set path.lap_s=3", "set path.lap_s to"),
        ("fly --track absent.csv", "absent.csv: No such file"),
        ("fly --out /dev/null/x", "Not a directory"),
        ("report absent.mcap", "absent.mcap: No such file"),
        ("identify .", "Is a directory"),
        ("compare --presets best", "preset must be one of"),
        ("compare --presets pid --seeds 1 --jobs 1 --set path.lap_s=3", "set path.lap_s to"),
        ("tune --jobs 1 --set path.lap_s=3", "set path.lap_s to"),
    ],
)
def test_bad_input_is_named_and_leaves_no_file(command, tmp_path, line, message):
    assert message in command(line, status=2)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]
