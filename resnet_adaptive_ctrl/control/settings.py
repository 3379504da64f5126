"""Settings of the control laws."""

from dataclasses import dataclass

from ..schema import setting

ACTIVATIONS = ("identity", "tanh", "sigmoid", "swish")


@dataclass(frozen=True)
class Limits:
    horizontal_accel: float = setting(
        7.0, "Largest horizontal command (its norm), m/s².", 0.1, 10.0, live=True
    )
    up_accel: float = setting(5.0, "Largest upward command, m/s².", 0.1, 10.0, live=True)
    down_accel: float = setting(4.5, "Largest downward command, m/s².", 0.1, 10.0, live=True)
    speed: float = setting(8.0, "Largest horizontal speed, m/s.", 0.1, 30.0, live=True)
    vertical_speed: float = setting(3.0, "Largest vertical speed, m/s.", 0.1, 10.0, live=True)


@dataclass(frozen=True)
class NetworkSettings:
    enabled: bool = setting(True, "Use the network.")
    blocks: int = setting(1, "Residual blocks after the zeroth.", 0, 64)
    layers: int = setting(1, "Hidden layers in each block.", 1, 64)
    neurons: int = setting(8, "Neurons in each hidden layer.", 1, 256)
    inner: str = setting(
        "swish", "Activation of all hidden layers but a block's last.", choices=ACTIVATIONS
    )
    outer: str = setting("tanh", "Activation of a block's last hidden layer.", choices=ACTIVATIONS)
    shortcut: str = setting("swish", "Pre-activation of each residual block.", choices=ACTIVATIONS)
    bound: float = setting(30.0, "Radius of the ball that holds the weights.", 0.01, 1000.0)
    seed: int = setting(0, "Seed of the initial weights.", 0, 2**31 - 1)
    file: str = setting("", "Weights file to start from; empty starts afresh.")


@dataclass(frozen=True)
class PaperGains:
    k1: float = setting(0.77, "Paper's law: k1 of (6), 1/s.", 0.01, 10.0, live=True)
    k2: float = setting(0.66, "Paper's law: k2 of (11), 1/s.", 0.01, 10.0, live=True)
    k3: float = setting(1e-6, "Paper's law: leakage k3 of (13).", 0.0, 10.0, live=True)
    gamma: float = setting(0.025, "Paper's law: learning rate Γ of (13).", 0.0, 10.0, live=True)


@dataclass(frozen=True)
class Gains:
    """The default law's, at a lag of 0.2 s and a delay of 0.1 s; it scales them to the aircraft."""

    kp: float = setting(7.1, "Horizontal position gain, 1/s².", 0.5, 40.0, live=True)
    kd: float = setting(5.2, "Horizontal velocity gain, 1/s.", 0.5, 20.0, live=True)
    tilt: float = setting(5.2, "Bandwidth that the tilt is driven to, 1/s.", 1.0, 25.0, live=True)
    smoothing_s: float = setting(0.02, "Filter on the feedback, s.", 0.005, 0.3, live=True)
    observer: float = setting(
        28.0, "Bandwidth of the disturbance observer, rad/s.", 1.0, 60.0, live=True
    )
    kp_z: float = setting(12.6, "Vertical position gain, 1/s².", 0.5, 60.0, live=True)
    kd_z: float = setting(4.8, "Vertical velocity gain, 1/s.", 0.5, 25.0, live=True)
    observer_z: float = setting(
        11.0, "Bandwidth of the vertical observer, rad/s.", 1.0, 40.0, live=True
    )
    calm_pace: float = setting(
        1.2, "Factor on the horizontal bandwidth while the air is calm.", 1.0, 2.0, live=True
    )
    learning: float = setting(
        1.0, "Pace of the network's learning; 0 freezes it.", 0.0, 10.0, live=True
    )


@dataclass(frozen=True)
class IndiGains:
    kp: float = setting(3.59, "INDI: horizontal position gain, 1/s².", 0.5, 40.0, live=True)
    kd: float = setting(2.78, "INDI: horizontal velocity gain, 1/s.", 0.5, 20.0, live=True)
    tilt: float = setting(0.67, "INDI: gain on wanted less present tilt.", 0.0, 5.0, live=True)
    smoothing_s: float = setting(
        0.038, "INDI: filter on the horizontal feedback, s.", 0.005, 0.3, live=True
    )
    observer: float = setting(
        65.0, "INDI: bandwidth of the increment's filter, rad/s.", 1.0, 90.0, live=True
    )
    lead_s: float = setting(0.27, "INDI: lead on the reference's jerk, s.", 0.0, 1.0, live=True)
    lead_s2: float = setting(0.005, "INDI: lead on the reference's snap, s².", 0.0, 0.3, live=True)
    kp_z: float = setting(2.71, "INDI: vertical position gain, 1/s².", 0.5, 60.0, live=True)
    kd_z: float = setting(4.94, "INDI: vertical velocity gain, 1/s.", 0.5, 25.0, live=True)
    observer_z: float = setting(
        19.7, "INDI: bandwidth of the vertical filter, rad/s.", 1.0, 60.0, live=True
    )
    lift_gain: float = setting(2.12, "INDI: assumed lift gain.", 0.3, 5.0, live=True)
    lift_delay_s: float = setting(
        0.084, "INDI: assumed delay of the thrust, s.", 0.0, 0.3, live=True
    )


@dataclass(frozen=True)
class PidGains:
    position_p: float = setting(0.95, "PID: PX4's MPC_XY_P, 1/s.", 0.0, 10.0, live=True)
    p: float = setting(1.8, "PID: MPC_XY_VEL_P_ACC, 1/s.", 0.1, 20.0, live=True)
    i: float = setting(0.4, "PID: MPC_XY_VEL_I_ACC, 1/s².", 0.0, 60.0, live=True)
    d: float = setting(0.2, "PID: MPC_XY_VEL_D_ACC.", 0.0, 2.0, live=True)
    position_p_z: float = setting(1.0, "PID: MPC_Z_P, 1/s.", 0.0, 10.0, live=True)
    p_z: float = setting(4.0, "PID: MPC_Z_VEL_P_ACC, 1/s.", 0.1, 20.0, live=True)
    i_z: float = setting(2.0, "PID: MPC_Z_VEL_I_ACC, 1/s².", 0.0, 60.0, live=True)
    d_z: float = setting(0.0, "PID: MPC_Z_VEL_D_ACC.", 0.0, 2.0, live=True)


@dataclass(frozen=True)
class ControlSettings:
    law: str = setting("composite", "Control law.", choices=("composite", "paper", "indi", "pid"))
    limits: Limits = Limits()
    network: NetworkSettings = NetworkSettings()
    gains: Gains = Gains()
    paper: PaperGains = PaperGains()
    indi: IndiGains = IndiGains()
    pid: PidGains = PidGains()

    @property
    def law_gains(self) -> Gains | PaperGains | IndiGains | PidGains:
        """The chosen law's gains. Its kernel takes them in the order of their fields."""
        return self.gains if self.law == "composite" else getattr(self, self.law)
