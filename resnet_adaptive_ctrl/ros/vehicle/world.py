"""The simulated aircraft, and the clock that waits for their controllers."""

import dataclasses
import time
from typing import Any, cast

from rosgraph_msgs.msg import Clock

from ...flight.loop import FlightLoop
from ...flight.messages import Mode
from ...flight.settings import FlightSettings
from ...schema import SettingError
from ...sim.scenario import LinkModel, Scenario, load_scenario
from ...sim.simulation import Simulation
from ..executors import PartExecutor
from ..frames import set_stamp
from ..inbox import Inbox
from .face import STEP_S, Face, TargetPublisher
from .settings import VehicleSettings

_GONE_S = 0.11  # a controller that has not answered for this long has stopped
_HEARD_S = 1.5  # a change of mode takes up to a heartbeat to be heard
# The wall time to wait for an answer, by the steps that have gone without one. The first waits are
# short because a controller that has no odometry does not answer every step.
_PATIENCE_S = {1: 0.1, 2: 0.1, 3: 2.0, 4: 2.0, 5: 2.0}
_FAULTS_OF_THE_LOOP = {"hold", "land", "shutdown", "stall"}


class World:
    def __init__(self, node: Any, settings: VehicleSettings) -> None:
        scenario = load_scenario(settings.scenario)
        if kinds := _FAULTS_OF_THE_LOOP & {fault.kind for fault in scenario.faults}:
            raise SettingError(f"the fault {min(kinds)} exists only in `resnet-ctrl fly`")
        self._speed = settings.speed
        self._clock = node.create_publisher(Clock, "/clock", 10)
        self.faces = [
            _aircraft(node, settings, scenario, number, name.strip(" /"))
            for number, name in enumerate(settings.aircraft.split(","))
        ]
        self._setpoints = Inbox(node)
        self._services = PartExecutor(node, "services")
        self._time = 0.0
        self._running = True

    def stop(self) -> None:
        self._running = False

    def run(self) -> None:
        """Time begins once somebody listens, and goes on until `stop`."""
        while self._running and not any(face.heard for face in self.faces):
            self._services.spin_once(0.05)
        due = 0.0
        while self._running:
            began = time.monotonic()
            self._step()
            self._services.run_ready()
            period = STEP_S / self._pace()
            due = max(due + period, began + 0.5 * period)  # a late step is partly made up for
            self._listen(began, due)

    def _step(self) -> None:
        self._time += STEP_S
        clock = Clock()
        set_stamp(clock.clock, self._time)
        self._clock.publish(clock)  # first, so that no message comes from the future
        for face in self.faces:
            while face.simulation.autopilot.time < self._time - 1e-4:
                face.simulation.step()
            if face.simulation.autopilot.mode is Mode.OFFBOARD:
                face.offboard_until = self._time

    def _patience(self, face: Face) -> float:
        behind = self._time - face.answered
        about_to_fall_silent = 0.0 < self._time - face.offboard_until < _HEARD_S
        if about_to_fall_silent:  # racing ahead of it now would look to it like a stall
            return STEP_S
        if behind > _GONE_S:
            return 0.0
        return _PATIENCE_S.get(round(behind / STEP_S), 0.0)

    def _pace(self) -> float:
        """No faster than real time while a controller may be about to start."""
        busy = (
            self._time - face.answered < _GONE_S or face.simulation.autopilot.mode is Mode.LAND
            for face in self.faces
        )
        return self._speed if all(busy) else min(self._speed, 1.0)

    def _listen(self, began: float, due: float) -> None:
        while True:
            patience = max(map(self._patience, self.faces))
            left = max(due, began + patience) - time.monotonic()
            if left <= 0.0:
                while self._setpoints.deliver(0.0):
                    pass
                return
            self._setpoints.deliver(left)


def _aircraft(
    node: Any, settings: VehicleSettings, scenario: Scenario, number: int, name: str
) -> Face:
    namespace = f"{name}/" if name else ""
    face: Face
    if settings.link == "mavros":
        from .mavros_face import MavrosFace

        face, status_hz = MavrosFace(node, namespace), scenario.link.status_hz
    else:
        from .px4_face import Px4Face

        face, status_hz = Px4Face(node, namespace), 2.0
    east, north, height = scenario.start.position
    place = (east, north - number * settings.spacing, height)
    odometry_hz = min(scenario.airframe.odometry_hz, 1.0 / STEP_S)
    scenario = dataclasses.replace(
        scenario,
        start=dataclasses.replace(scenario.start, position=place),
        link=LinkModel(settings.link, status_hz, scenario.link.latency_s),
        # One sample for each step of the clock, unless the airframe's link is slower.
        airframe=dataclasses.replace(scenario.airframe, jitter_s=0.0, odometry_hz=odometry_hz),
    )
    face.settings = FlightSettings()
    if scenario.target.path != "none":
        topic = namespace + settings.target_topic
        face.target = TargetPublisher(node, topic, scenario.target.reports_velocity)
    face.simulation = Simulation(
        face.settings, scenario, settings.seed + number, loop_type=lambda *_: cast(FlightLoop, face)
    )
    return face
