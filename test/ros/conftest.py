import pytest


@pytest.fixture(scope="session")
def ros():
    rclpy = pytest.importorskip("rclpy", reason="ROS 2 is not installed; run `make setup`")
    rclpy.init(signal_handler_options=rclpy.SignalHandlerOptions.NO)
    yield rclpy
    rclpy.shutdown()


@pytest.fixture
def rig(ros, tmp_path):
    from ros_rig import Rig

    with Rig(tmp_path) as rig:
        yield rig
