"""Whatever comes in, in whatever order, the loop keeps its promises."""

import itertools
import math

import numpy as np
from flight_helpers import Bench, is_brake
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from resnet_adaptive_ctrl.flight.loop import STALL_S
from resnet_adaptive_ctrl.flight.messages import Mode, Odometry, Status
from resnet_adaptive_ctrl.flight.record import Phase

FLOATS = st.floats() | st.floats(-10.0, 10.0)


class CheckedBench(Bench):
    """Notes broken promises as messages leave; the loop would swallow an assertion."""

    def __init__(self):
        super().__init__({"path.seconds": 2.0})
        self.broken = []
        self.heard, self.heard_at, self.last_sent, self.allowed = None, None, None, False
        self.braking = False
        deliver = self.loop.on_status

        def on_status(now, status):
            left = self.heard and status.mode not in (self.heard.mode, Mode.OFFBOARD)
            self.allowed = self.allowed and not left and status.connected
            self.heard, self.heard_at = status, now
            deliver(now, status)

        self.loop.on_status = on_status

    def start(self):
        if self.loop.start(self.now).accepted:
            self.allowed, self.last_sent, self.braking = True, math.inf, False

    def expect(self, promise, kept):
        if not kept:
            self.broken.append(promise)

    def send(self, setpoint):
        self.expect("silent unless started, and after a takeover", self.allowed)
        self.expect("silent after a stall", self.now - self.last_sent <= STALL_S)
        vectors = [vector for vector in setpoint[1:] if vector is not None]
        self.expect("finite", np.isfinite(vectors).all() and math.isfinite(setpoint.yaw))
        if setpoint.acceleration is not None:
            limits, (x, y, z) = self.loop.settings.limits, setpoint.acceleration
            level = math.hypot(x, y) <= limits.horizontal_accel
            self.expect("within limits", level and -limits.down_accel <= z <= limits.up_accel)
        self.braking = self.braking or self.loop.phase is Phase.BRAKING
        self.expect("braking is latched", is_brake(setpoint) or not self.braking)
        self.last_sent = self.now

    def request_mode(self, mode):
        self.expect("no request after a takeover", self.allowed)
        self.expect("no request after a stall", self.now - self.last_sent <= STALL_S)
        self.expect("requests answer a status", self.heard_at == self.now)
        self.expect("only from Offboard", Mode.OFFBOARD in (mode, self.heard.mode))
        super().request_mode(mode)

    def request_arming(self):
        self.expect("never arms unless allowed to", False)


class Loop(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.bench = CheckedBench()
        self.loop = self.bench.loop

    @initialize(seconds=st.sampled_from([6.0, 4.0, 1.1, 0.0, 8.5, 10.0]))
    def fly_for_a_while(self, seconds):
        self.bench.run(0.3).start()
        self.bench.run(seconds)

    @rule(seconds=st.sampled_from([0.02, 0.1, 0.4, 1.2, 3.0]))
    def run(self, seconds):
        self.bench.run(seconds)

    @rule(seconds=st.sampled_from([0.05, 0.2, 0.45, 0.6, 3.0]))
    def hang(self, seconds):
        self.bench.now += seconds

    @rule(stream=st.sampled_from(["odometry", "status", "estimator", "battery"]))
    def toggle(self, stream):
        self.bench.streams ^= {stream}

    @rule(status=st.builds(Status, st.booleans(), st.booleans(), st.sampled_from(Mode)))
    def change_status(self, status):
        self.bench.status = status

    @rule(name=st.sampled_from(["granting", "valid", "landed", "battery"]), value=st.integers(0, 1))
    def change_aircraft(self, name, value):
        setattr(self.bench, name, value)

    @rule(index=st.integers(0, 10), value=FLOATS, resets=st.none() | st.integers(0, 255))
    def corrupt_a_sample(self, index, value, resets):
        stamp, *vectors, _ = self.bench.odometry()
        numbers = np.concatenate([[stamp], *vectors])
        numbers[index] = value
        sample = Odometry(float(numbers[0]), numbers[1:4], numbers[4:7], numbers[7:], resets)
        self.loop.on_odometry(self.bench.now, sample)

    @rule()
    def start(self):
        self.bench.start()

    @rule(command=st.sampled_from(["hold", "land", "reset_weights"]))
    def command(self, command):
        getattr(self.loop, command)(self.bench.now)

    @invariant()
    def promises_are_kept(self):
        assert not self.bench.broken
        assert "internal error" not in " ".join(self.bench.log.texts("fault"))

    @invariant()
    def phases_only_advance_and_an_early_end_has_a_cause(self):
        phases = [Phase[text.upper()] for text in self.bench.log.texts("phase")]
        for before, after in itertools.pairwise(phases):
            assert after > before or (after is Phase.ENGAGING and before >= Phase.LANDING)
        assert self.loop.phase is not Phase.RELEASED or self.loop.cause

    def teardown(self):
        """From any state, a shutdown finishes."""
        self.loop.shutdown(self.bench.now, "interrupted")
        for _ in range(11):
            self.bench.run(0.0 if self.loop.finished else 1.0)
        assert self.loop.finished
        self.promises_are_kept()


TestLoop = Loop.TestCase
TestLoop.settings = settings(
    max_examples=70,
    stateful_step_count=15,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
