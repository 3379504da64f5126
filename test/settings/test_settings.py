import pytest

from resnet_adaptive_ctrl.schema import SettingError, specs, values
from resnet_adaptive_ctrl.settings import PRESETS, Settings, load_settings

ROS = "/**:\n  ros__parameters:\n    preset: paper_dnn\n    limits:\n      up_accel: 2\n"


def loaded(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "mine.yaml"
    path.write_bytes(text.encode(encoding))
    return load_settings(path)


def test_every_setting_has_a_description_and_every_number_a_range():
    for key, spec in specs(Settings).items():
        assert spec.description, key
        assert spec.coerce(key, spec.default) == spec.default
        if type(spec.default) in (int, float):
            assert spec.low < spec.high, key


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_knows_its_name(preset):
    assert load_settings(preset).preset == preset


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (ROS, "utf-8"),
        (ROS.replace("\n", "\r\n"), "utf-8-sig"),
        ("# Mine\n\n" + ROS, "utf-16"),
        (ROS.replace("/**", "/uav1/tracker"), "utf-8"),
        (ROS.replace("/**", "uav1:\n resnet_adaptive_ctrl"), "utf-8"),
        (ROS + "    gains:\n      # kp: 9\n", "utf-8"),
        (ROS + "    use_sim_time: true\n", "utf-8"),
        (ROS + "/mavros:\n  ros__parameters:\n    fcu_url: x\n", "utf-8"),
        ("preset: Paper_DNN\nlimits.up_accel: 2e0\n", "utf-8"),
    ],
)
def test_files_as_people_write_them_read_alike(tmp_path, text, encoding):
    wanted = load_settings("paper_dnn", {"limits.up_accel": 2.0})
    assert values(loaded(tmp_path, text, encoding)) == values(wanted)


def test_overrides_win_over_the_file_and_the_file_over_its_preset(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text(ROS + "    network.neurons: 3\n")
    settings = load_settings(path, {"limits": {"up_accel": 3}})
    assert (settings.network.layers, settings.network.neurons) == (32, 3)
    assert settings.limits.up_accel == 3.0
    assert isinstance(settings.limits.up_accel, float)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("limits.up_acel: 2", "limits.up_acel; did you mean limits.up_accel"),
        ("limits.up_accel: 11", "limits.up_accel must be between"),
        ("limits.up_accel: .nan", "limits.up_accel must be a finite number"),
        ("limits.up_accel: true", "limits.up_accel must be a finite number"),
        ("limits.up_accel: 2,5", "limits.up_accel must be a finite number, not '2,5'"),
        ("network.blocks: 1.5", "network.blocks must be a whole number"),
        ("network.enabled: 1", "network.enabled must be true or false"),
        ("preset: best", "preset must be one of"),
        ("law: pid\nlaw: indi", "line 2: law is set twice"),
        ("limits.up_accel: 2\nlimits:\n  up_accel: 3", "limits.up_accel is set twice"),
        (ROS + "law: pid", "law stands outside ros__parameters"),
        ("a:\n  ros__parameters: {law: pid}\nb:\n  ros__parameters: {law: pid}", "several nodes"),
        ("a: &a [1]\nb: *a", "aliases"),
        ("law: [", "mine.yaml"),
        ("", "holds no"),
        pytest.param("#" * 300_000, "larger than", id="huge"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, text, message):
    with pytest.raises(SettingError, match=message):
        loaded(tmp_path, text)


def test_an_unknown_name_lists_the_presets():
    with pytest.raises(SettingError, match="paper_resnet"):
        load_settings("resnet")
