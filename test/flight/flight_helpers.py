"""Two rigs: a refereed simulation, and a bench on which the test itself plays the autopilot."""

import dataclasses
import math

import numpy as np

from resnet_adaptive_ctrl.flight.loop import FlightLoop
from resnet_adaptive_ctrl.flight.messages import Mode, Odometry, Status
from resnet_adaptive_ctrl.flight.record import Phase
from resnet_adaptive_ctrl.settings import load_settings
from resnet_adaptive_ctrl.sim.autopilot import SAFE_PARAMETERS
from resnet_adaptive_ctrl.sim.faults import Fault
from resnet_adaptive_ctrl.sim.referee import RefereedFlight, accelerates
from resnet_adaptive_ctrl.sim.scenario import SCENARIOS, LinkModel, Start

AIR = Start(position=(0.0, 0.0, 5.0))
SLOW_STATUS, PX4_MSGS = LinkModel(status_hz=1.0), LinkModel("px4_msgs", status_hz=2.0)
LINKS = {"mavros": LinkModel(), "mavros-1hz": SLOW_STATUS, "px4_msgs": PX4_MSGS}


class Log:
    def __init__(self):
        self.records, self.events = [], []

    def record(self, record):
        self.records.append(record)

    def event(self, event):
        self.events.append(event)

    def texts(self, kind):
        return [event.text for event in self.events if event.kind == kind]

    def during(self, phase):
        return [record for record in self.records if record.phase is phase]


class Rig(RefereedFlight):
    """The x500 in wind, for 10 s on the eight, unless told otherwise."""

    def __init__(self, overrides=(), preset="default", scenario="wind", **parts):
        self.log = Log()
        settings = load_settings(preset, {"path.seconds": 10.0, **dict(overrides)})
        super().__init__(settings, dataclasses.replace(SCENARIOS[scenario], **parts), 0, [self.log])

    @property
    def time(self):
        return self.autopilot.time

    @property
    def plant(self):
        return self.autopilot.plant

    @property
    def requests(self):
        return [request.message for request in self.traffic.requests]

    def reach(self, phase, then=0.0):
        if self.loop.phase is Phase.IDLE:
            reply = self.start()
            assert reply.accepted, reply.message
        while self.loop.phase is not phase:
            assert not self.loop.finished, self.loop.cause
            self.step()
        self.run(then)
        return self

    def tracking(self, then=3.0):
        return self.reach(Phase.TRACKING, then)

    def inject(self, kind, seconds=1e6, size=1.0):
        self.faults.add(Fault(kind, self.time - self.started, seconds, size))
        return self.time

    def end(self):
        """Fly to the end, which must break no rule, and return the phases passed."""
        if self.loop.phase is Phase.IDLE:
            self.reach(Phase.ENGAGING)
        self.finish()
        assert not self.violations
        return self.log.texts("phase")

    def sent(self, since=0.0):
        return [sent for sent in self.traffic.setpoints if sent.time > since]

    def commands(self, since=0.0):
        return np.array([s.acceleration for _, s in self.sent(since) if accelerates(s)])


def is_brake(setpoint):
    unset = setpoint.position is None and setpoint.acceleration is None
    return unset and not setpoint.velocity.any()


class Bench:
    """An aircraft that is always where the reference was, under an autopilot that grants all."""

    def __init__(self, overrides=(), preset="pid", timer=None, observers=()):
        self.log, self.setpoints, self.requests, self.issues = Log(), [], [], []
        self.now, self.status = 100.0, Status(True, True, Mode.POSITION)
        self.position, self.velocity = np.array([0.0, 0.0, 5.0]), np.zeros(3)
        self.streams = {"odometry", "status", "estimator", "landed", "battery", "parameters"}
        self.parameters, self.battery, self.valid, self.landed = dict(SAFE_PARAMETERS), 0.9, 1, 0
        self.granting, self._ticks = True, 0
        settings = load_settings(preset, dict(overrides))
        self.loop = FlightLoop(settings, self, [*observers, self.log], timer)

    def send(self, setpoint):
        self.setpoints.append((self.now, setpoint))

    def request_mode(self, mode):
        self.requests.append(mode)
        if self.granting:
            self.status = self.status._replace(mode=mode)

    def request_arming(self):
        self.requests.append("arm")

    def problems(self):
        return self.issues

    def source(self, stream):
        return f"/the/{stream}"

    def odometry(self, stamp=None):
        wobble = 1e-3 * math.sin(7.0 * self.now)
        level = np.array([0.0, 0.0, 0.0, 1.0])
        stamp = self.now if stamp is None else stamp
        return Odometry(stamp, self.position + wobble, self.velocity + wobble, level)

    def run(self, seconds):
        loop = self.loop
        for _ in range(round(seconds / 0.02)):
            self.now += 0.02
            self._ticks += 1
            if "odometry" in self.streams:
                loop.on_odometry(self.now, self.odometry())
                if self.log.records and np.isfinite(rows := self.log.records[-1].reference).all():
                    self.position, self.velocity = rows[0] + 0.02 * rows[1], rows[1]
                elif self.setpoints:
                    self.velocity = 0.9 * self.velocity
            if self._ticks % 5 == 0:
                self.report()
            loop.watchdog(self.now)
        return self

    def report(self):
        for stream, tell, value in (
            ("status", self.loop.on_status, self.status),
            ("estimator", self.loop.on_estimator, bool(self.valid)),
            ("landed", self.loop.on_landed, bool(self.landed)),
            ("battery", self.loop.on_battery, self.battery),
        ):
            if stream in self.streams:
                tell(self.now, value)
        if "parameters" in self.streams:
            self.loop.on_autopilot_parameters(self.parameters)

    def refusal(self):
        """Call start, which must be refused and send nothing, and return the message."""
        reply = self.run(1.0).loop.start(self.now)
        self.run(1.5)
        assert not reply.accepted
        assert not self.setpoints
        assert not self.requests
        return reply.message

    def tracking(self):
        reply = self.run(1.0).loop.start(self.now)
        assert reply.accepted, reply.message
        while self.loop.phase is not Phase.TRACKING:
            assert not self.run(0.02).loop.finished, self.loop.cause
        return self
