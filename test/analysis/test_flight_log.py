import os
import re
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from log_helpers import EVENT, SETTINGS, record_at, write_log
from mcap.writer import Writer
from rosbags.highlevel import AnyReader

from resnet_adaptive_ctrl.analysis import log_format, log_writer
from resnet_adaptive_ctrl.analysis.log_reader import LogError, read_log
from resnet_adaptive_ctrl.analysis.log_writer import LogWriter

HERE = Path(__file__).parent


def run_python(code, *arguments):
    setup = (
        f"import sys; sys.path.insert(0, {str(HERE)!r})\n"
        "import os, time\nfrom log_helpers import *\nlog = LogWriter(sys.argv[1], SETTINGS)\n"
    )
    command = [sys.executable, "-c", setup + code, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize("stored", [False, True])
def test_a_new_log_and_a_stored_version_1_log_open_whole(tmp_path, stored):
    path = HERE.parent / "data/flight_v1.mcap"
    log = read_log(path if stored else write_log(tmp_path, 10, notes={"note": "windy"}))
    tick, record = log.ticks[7], record_at(7)
    assert (len(log.ticks), log.whole, log.events, log.lap_s) == (10, True, [EVENT], 10)
    assert (log.notes, log.settings["path.lap_s"]) == ({"note": "windy"}, 10)
    assert np.allclose([tick[name] for name in log_format.REFERENCES], record.reference)
    assert np.allclose(tick["learned_disturbance"], [15, 16, 17])
    assert np.allclose(tick["error"], [0.03, 0, 0])
    assert (tick["phase"], tick["lift_gain"], tick["saturated"]) == (4, 1.6, False)


@pytest.mark.parametrize(
    ("name", "schema"), [("Telemetry", log_format.TICK_SCHEMA), ("Event", log_format.EVENT_SCHEMA)]
)
def test_the_schemas_are_the_ros_messages(name, schema):
    text = (HERE.parents[1] / f"msg/{name}.msg").read_text()
    assert re.sub("#.*", "", text).split() == schema.partition("==")[0].split()


def test_a_second_library_reads_the_log(tmp_path):
    with AnyReader([write_log(tmp_path)]) as reader:
        messages = [reader.deserialize(data, to.msgtype) for to, _, data in reader.messages()]
    event, tick = messages[1], messages[-1]
    assert (len(messages), event.text, event.level) == (101, EVENT.text, 1)
    assert (tick.stamp.sec, tick.stamp.nanosec, tick.phase) == (1001, 980_000_000, 4)
    assert np.array_equal(tick.true_position, record_at(99).true_position)
    assert list(tick.bias) == [9, 10, 11]


def test_a_log_never_overwrites_another(tmp_path, monkeypatch):
    monkeypatch.setattr(log_writer.time, "strftime", lambda _: "same.mcap")
    paths = [write_log(tmp_path, ticks) for ticks in (1, 2, 3)]
    assert [len(read_log(path).ticks) for path in paths] == [1, 2, 3]


def test_all_but_the_last_second_opens_after_kill_9(tmp_path):
    code = (
        "for i in range(100): log.record(record_at(i)); time.sleep(0.02)\nos.kill(os.getpid(), 9)"
    )
    assert run_python(code, tmp_path).returncode == -signal.SIGKILL
    log = read_log(next(tmp_path.iterdir()))
    assert not log.whole
    assert len(log.ticks) >= 50


def test_a_full_disk_ends_the_log_and_nothing_else(tmp_path):
    code = (
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))\n"
        "for i in range(2000): log.record(record_at(i))\n"
        "log.close(); log.record(record_at(0)); print(log.error)"
    )
    result = run_python(code, tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    assert "cannot write" in result.stdout


def test_a_folder_that_cannot_be_made_is_reported_not_raised():
    log = LogWriter(Path(os.devnull) / "logs", SETTINGS)
    log.record(record_at(0))
    log.close()
    assert "Not a directory" in log.error


def test_a_stalled_disk_costs_bounded_memory_and_is_noted(tmp_path, monkeypatch):
    released, encode = threading.Event(), log_format.encode_record
    monkeypatch.setattr(log_writer, "_BACKLOG", 10)
    monkeypatch.setattr(log_format, "encode_record", lambda *a: released.wait() and encode(*a))
    writer = LogWriter(tmp_path, SETTINGS)
    for index in range(100):
        writer.record(record_at(index))
    released.set()
    monkeypatch.setattr(log_writer, "_BACKLOG", 100)
    writer.record(record_at(100))
    writer.close()
    log = read_log(writer.path)
    assert len(log.ticks) <= 12
    assert sum(int(re.search(r"\d+", event.text)[0]) for event in log.events) == 101 - len(
        log.ticks
    )


def test_a_log_cut_or_damaged_anywhere_gives_true_ticks_or_a_clear_message(tmp_path):
    path = write_log(tmp_path, 20)
    data, ticks = path.read_bytes(), read_log(path).ticks
    for cut in range(0, len(data), 37):
        for spoiled in (data[:cut], data[:cut] + b"\xff" * 8 + data[cut + 8 :]):
            path.write_bytes(spoiled)
            try:
                found = read_log(path).ticks
            except LogError as error:
                found = str(error)
                assert str(path) in found
            else:
                assert found.tobytes() == ticks[: len(found)].tobytes()


def test_empty_foreign_and_newer_files_are_named_as_such(tmp_path, monkeypatch):
    (tmp_path / "empty").touch()
    (tmp_path / "text").write_text("time,x,y,z\n")
    writer = Writer(str(tmp_path / "other"))
    writer.start()
    writer.finish()
    with monkeypatch.context() as patch:
        patch.setattr(log_format, "FORMAT_VERSION", 2)
        newer = write_log(tmp_path)
    for name, message in [
        ("empty", "is empty"),
        ("text", "not an MCAP"),
        ("other", "not a flight log of"),
        ("absent", "No such file"),
        (newer, "log format 2"),
    ]:
        with pytest.raises(LogError, match=message):
            read_log(tmp_path / name)
