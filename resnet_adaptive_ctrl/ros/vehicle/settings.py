"""The simulated vehicle's parameters."""

from dataclasses import dataclass

from ...schema import setting
from ...sim.scenario import DEFAULT_SCENARIO


@dataclass(frozen=True)
class VehicleSettings:
    scenario: str = setting(DEFAULT_SCENARIO, "A scenario's name or YAML file.")
    link: str = setting("mavros", "What to speak.", choices=("mavros", "px4_msgs"))
    speed: float = setting(1.0, "Simulated seconds per second in flight, at most.", 0.1, 100.0)
    seed: int = setting(0, "Seed of the noise and the gusts.", 0, 2**31 - 1)
    aircraft: str = setting(
        "", "Namespaces of several aircraft, with commas between. They share one local frame."
    )
    spacing: float = setting(4.0, "How far south of the one before each stands, m.", 0.0, 1000.0)
    target_topic: str = setting("resnet_adaptive_ctrl/target", "Where the target is reported.")
