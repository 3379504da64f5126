import shutil

import numpy as np
import pytest
from log_helpers import SETTINGS, record_at, write_log

from resnet_adaptive_ctrl.analysis.log_reader import read_log
from resnet_adaptive_ctrl.analysis.log_writer import LogWriter
from resnet_adaptive_ctrl.analysis.metrics import lap_errors, measure
from resnet_adaptive_ctrl.analysis.report import write_report
from resnet_adaptive_ctrl.analysis.verdict import judge
from resnet_adaptive_ctrl.flight.record import Event, Level, Phase
from resnet_adaptive_ctrl.settings import load_settings
from resnet_adaptive_ctrl.sim.airframe import Airframe
from resnet_adaptive_ctrl.sim.run import fly
from resnet_adaptive_ctrl.sim.scenario import Scenario, load_scenario

MARKUP = "<script>document.title='run'</script><b>$\\bad{$ & {{ 7 * 7 }} 風"


def verdict_of(path, tolerance=0.5):
    log = read_log(path)
    return judge(log, measure(log.ticks), tolerance)


def test_the_metrics_of_a_known_flight(tmp_path):
    log = read_log(write_log(tmp_path, 1201))
    metrics = measure(log.ticks)
    assert metrics[:3] == pytest.approx((24, 0.03, 0.03))
    assert metrics.true_rms_error == pytest.approx(np.linalg.norm([0.02, 0.01, 0.01]))
    assert metrics.command_rate == pytest.approx(np.hypot(1.86, 4.96) / np.sqrt(2), rel=0.03)
    assert (metrics.saturated, metrics.tick_hz) == pytest.approx((0.1, 50), rel=0.01)
    assert lap_errors(log.ticks, 10) == pytest.approx([0.03, 0.03])


@pytest.mark.parametrize(("skew", "words"), [(0, None), (0.11, "leads"), (-0.06, "lags")])
def test_a_skew_between_position_and_velocity_is_pointed_out(tmp_path, skew, words):
    path = write_log(tmp_path, 1000, skew=skew)
    ticks = read_log(path).ticks.copy()
    ticks["position"][400:] += 3.0  # an estimator reset
    ticks["time"] *= 1.03  # a simulator that runs slowly
    assert measure(ticks).skew == pytest.approx(skew, abs=0.005)
    found = [finding for finding in verdict_of(path).findings if "GPS delay" in finding]
    assert [words in finding for finding in found] == ([True] if words else [])


def simulated_findings(folder, scenario, seed, **settings):
    writer = LogWriter(folder, chosen := load_settings("default", settings), real_time=False)
    fly(chosen, scenario, seed, [writer])
    writer.close()
    return verdict_of(writer.path).findings


@pytest.mark.parametrize(("name", "seed"), [("wind", 0), ("wind", 6), ("astro", 1), ("astro", 2)])
def test_a_sound_estimate_s_wander_on_a_slow_lap_is_not_called_a_skew(tmp_path, name, seed):
    path = {"lap_s": 60, "seconds": 60}
    assert not simulated_findings(tmp_path, load_scenario(name), seed, path=path)


def test_a_wrong_gps_delay_shows_through_the_wander_on_a_brisk_lap(tmp_path):
    skewed = Scenario(airframe=Airframe(skew_s=0.07))
    (finding,) = simulated_findings(tmp_path, skewed, 0, path={"lap_s": 15, "seconds": 45})
    assert "leads" in finding


def test_a_command_that_is_busy_following_a_target_is_not_called_restless(tmp_path):
    car, keen = load_scenario("target_car"), {"command_rate": 14}
    assert not simulated_findings(tmp_path, car, 0, path={"seconds": 20}, target=keen)


def test_the_verdict_follows_the_tolerance(tmp_path):
    path = write_log(tmp_path)
    assert [verdict_of(path, tolerance).passed for tolerance in (0.031, 0.029)] == [True, False]


def test_a_flight_that_ended_early_fails_with_its_cause(tmp_path):
    writer = LogWriter(tmp_path, SETTINGS)
    writer.record(record_at(0))
    writer.event(Event(0.02, Level.ERROR, "fault", "odometry is stale"))
    writer.record(record_at(1, phase=Phase.BRAKING))
    writer.close()
    assert verdict_of(writer.path)[:2] == (
        False,
        "it ended early (odometry is stale); RMS error 0.030 m is within the tolerance of 0.5 m",
    )


def test_a_log_of_one_idle_tick_still_gives_a_page(tmp_path):
    path = write_log(tmp_path, 1, phase=Phase.IDLE, error=np.nan)
    page, (flight,) = write_report([path], tmp_path / "page.html")
    assert not flight.verdict.passed
    assert "never reached the path" in page.read_text("utf-8")


def test_overlaid_logs_open_in_a_browser_and_users_text_stays_text(tmp_path):
    playwright = pytest.importorskip("playwright.sync_api")
    browser = shutil.which("chromium") or shutil.which("google-chrome")
    if not browser:
        pytest.skip("needs Chromium")
    events = [Event(0.0, Level.INFO, "settings", MARKUP)] * 600
    logs = [
        write_log(tmp_path, 1100, events, {"note": MARKUP}),
        write_log(tmp_path, 1100, notes={"note": "_worse"}, error=0.6),
    ]
    path, _ = write_report(logs, tmp_path / "page.html", title=MARKUP)
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=browser).new_page()
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        assert page.title() == page.inner_text("h1") == MARKUP
        assert page.locator("script, b").count() == 0
        assert page.inner_text(".pass strong") == f"Pass: {MARKUP}."
        assert "0.600 m is above" in page.inner_text(".fail")
        assert "100 more are in the log" in page.inner_text("body")
        widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
        assert widths == [1080] * 8
        assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
