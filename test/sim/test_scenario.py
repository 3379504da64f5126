import pytest

from resnet_adaptive_ctrl.schema import SettingError
from resnet_adaptive_ctrl.settings import load_settings
from resnet_adaptive_ctrl.sim.faults import Fault
from resnet_adaptive_ctrl.sim.scenario import SCENARIOS, load_scenario


def test_a_file_gives_every_part(tmp_path):
    (tmp_path / "mine.yaml").write_text("drag: 0.4\n")
    file = tmp_path / "field.yaml"
    file.write_text(
        "airframe: {base: mine.yaml, delay_s: 0.05}\n"
        "wind: {mean: [1, 2, 0]}\n"
        "link: {status_hz: 1}\n"
        "settings: {path: {lap_s: 12}}\n"
        "faults:\n  - {kind: Dropout, at: 20, seconds: 1}\n"
    )
    scenario = load_scenario(file)
    assert (scenario.airframe.drag, scenario.airframe.delay_s) == (0.4, 0.05)
    assert scenario.wind.mean == (1.0, 2.0, 0.0)
    assert scenario.link.status_hz == 1.0
    assert scenario.faults == (Fault("dropout", 20.0, 1.0),)
    assert scenario.applied_to(load_settings()).path.lap_s == 12.0
    assert scenario.name == "field"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("wnd: {gust: 1}", "did you mean wind.gust"),
        ("faults: dropout", "must be a list"),
        ("faults: [{kind: gremlins}]", "kind must be one of"),
        ("faults: [{at: 3}]", "needs a kind"),
        ("settings: {path: {laps: 3}}", "path.laps"),
        ("airframe: absent.yaml", "absent.yaml"),
        ("airframe: blimp", "neither a file nor an airframe"),
    ],
)
def test_a_wrong_file_is_refused_naming_the_file_and_the_cause(tmp_path, text, words):
    file = tmp_path / "wrong.yaml"
    file.write_text(text)
    with pytest.raises(SettingError, match=f"wrong.yaml.*{words}"):
        load_scenario(file)


def test_an_unknown_name_lists_the_scenarios():
    assert load_scenario("Calm") is SCENARIOS["calm"]
    with pytest.raises(SettingError, match="gusts"):
        load_scenario("storm")


def test_the_users_settings_win_over_the_scenarios():
    agile = SCENARIOS["agile"]
    assert agile.applied_to(load_settings()).path.lap_s == 10.0
    assert agile.applied_to(load_settings("pid", {"path.lap_s": 14})).path.lap_s == 14.0
    assert agile.yielding_to({"path.lap_s"}).applied_to(load_settings()).path.lap_s == 30.0
