"""Settings as ROS 2 parameters, through the real parameter services."""

import pytest

from resnet_adaptive_ctrl.schema import SettingError, specs
from resnet_adaptive_ctrl.settings import Settings

pytest.importorskip("rclpy")
from rcl_interfaces.srv import DescribeParameters

from resnet_adaptive_ctrl.ros.parameters import Parameters, initial_settings, take_overrides


def start(rig, *arguments, name="tuned"):
    arguments = ["--ros-args", *arguments]
    node = rig.add_node(
        name, cli_args=arguments, automatically_declare_parameters_from_overrides=True
    )
    return node, initial_settings(take_overrides(node), arguments, node.get_fully_qualified_name())


@pytest.fixture
def applied():
    return []


@pytest.fixture
def node(rig, applied):
    def apply(settings):
        if settings.paper.k1 > 5:
            return "too little margin"
        applied.append(settings)
        return ""

    node, settings = start(rig, "-p", "limits.speed:=4")
    Parameters(node, settings, apply)
    return node


def test_every_setting_is_declared_with_its_description_and_range(rig, node):
    request = DescribeParameters.Request(names=list(specs(Settings)))
    response = rig.call(DescribeParameters, "tuned/describe_parameters", request)
    described = {descriptor.name: descriptor for descriptor in response.descriptors}
    assert {key: d.description for key, d in described.items()} == {
        key: spec.description for key, spec in specs(Settings).items()
    }
    assert described["limits.up_accel"].floating_point_range[0].to_value == 10.0
    assert described["network.blocks"].integer_range[0].to_value == 64
    assert described["link"].read_only


def test_integers_are_taken_for_reals_at_the_start_and_later(rig, node, applied):
    assert repr(node.get_parameter("limits.speed").value) == "4.0"
    assert rig.set({"paper.k1": 2, "path.offset": [1, 2, 3]}, "tuned").successful
    assert repr(node.get_parameter("paper.k1").value) == "2.0"
    assert list(node.get_parameter("path.offset").value) == [1.0, 2.0, 3.0]
    assert [settings.paper.k1 for settings in applied] == [2.0]


def test_a_set_of_values_is_refused_whole_with_the_reason(rig, node, applied):
    for bad, reason in (
        ({"paper.k1": 6.0}, "too little margin"),
        ({"paper.k1": -1.0}, "paper.k1 must be between"),
        ({"paper.k1": "fast"}, "paper.k1 must be a finite number"),
        ({"paper.kk1": 1.0}, "unknown setting paper.kk1"),
        ({"path.offset": [1.0]}, "path.offset must be a list of 3"),
        ({"link": "px4_msgs"}, "link cannot change"),
        ({"use_sim_time": True}, "use_sim_time cannot change"),
    ):
        result = rig.set({"paper.k2": 1.0, **bad}, "tuned")
        assert not result.successful
        assert reason in result.reason
    assert not applied
    assert node.get_parameter("paper.k2").value == Settings().paper.k2


def test_a_dump_loads_back_although_it_holds_read_only_values(rig, node):
    assert rig.set({"link": "mavros", "use_sim_time": False, "paper.k2": 1.0}, "tuned").successful
    assert node.get_parameter("paper.k2").value == 1.0


@pytest.mark.parametrize(
    ("given", "named"),
    [("limits.sped:=2", "limits.sped"), ("limits.speed:=99", "limits.speed"), ("link:=3", "link")],
)
def test_a_bad_value_at_the_start_is_named(rig, given, named):
    with pytest.raises(SettingError, match=named):
        start(rig, "-p", given)


@pytest.mark.parametrize("section", ["resnet_adaptive_ctrl", "/resnet_adaptive_ctrl", "/**"])
def test_a_file_s_limits_apply_under_any_namespace_and_name(rig, tmp_path, section):
    file = tmp_path / "mine.yaml"
    file.write_text(f"{section}:\n  ros__parameters:\n    limits: {{speed: 2, up_accel: 1}}\n")
    _, settings = start(rig, "--params-file", str(file), "-p", "limits.up_accel:=3", name="other")
    assert (settings.limits.speed, settings.limits.up_accel) == (2.0, 3.0)


def test_a_file_for_several_aircraft_gives_each_its_own_section(rig, tmp_path):
    file = tmp_path / "fleet.yaml"
    file.write_text(
        "".join(
            f"/{namespace}/tuned:\n  ros__parameters:\n    limits.speed: {speed}\n"
            for namespace, speed in (("elsewhere", 5), (rig.namespace, 2))
        )
    )
    assert start(rig, "--params-file", str(file))[1].limits.speed == 2.0


def test_a_file_for_other_aircraft_only_is_not_silently_ignored(rig, tmp_path):
    file = tmp_path / "fleet.yaml"
    file.write_text(
        "".join(f"/{n}/tuned:\n  ros__parameters:\n    limits.speed: 2\n" for n in "ab")
    )
    with pytest.raises(SettingError, match="several nodes"):
        start(rig, "--params-file", str(file), "-p", "use_sim_time:=false", "-p", "preset:=pid")
