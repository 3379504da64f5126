"""Whether a logged flight was good enough, and what to change."""

from typing import NamedTuple

import numpy as np

from ..flight.record import Phase
from .log_reader import FlightLog
from .metrics import Metrics

DEFAULT_TOLERANCE = 0.5  # m RMS
_CUT_SHORT = (Phase.FALLBACK, Phase.BRAKING, Phase.RELEASED)
_SKEW_S = 0.025


class Verdict(NamedTuple):
    passed: bool
    reason: str
    findings: list[str]


def judge(log: FlightLog, metrics: Metrics, tolerance: float) -> Verdict:
    """It passes if it tracked the path within `tolerance` RMS and nothing cut it short."""
    findings = _findings(log, metrics)
    tracked = np.flatnonzero(log.ticks["phase"] == Phase.TRACKING)
    since = log.ticks["time"][tracked[0]] if len(tracked) else -np.inf
    faults = [e.text for e in log.events if e.kind in ("fault", "refusal") and e.time >= since]
    cause = f" ({faults[0]})" if faults else ""
    if not len(tracked):
        return Verdict(False, f"it never reached the path{cause}", findings)
    within = metrics.rms_error <= tolerance
    reason = (
        f"RMS error {metrics.rms_error:.3f} m is {'within' if within else 'above'} "
        f"the tolerance of {tolerance:g} m"
    )
    released = any(e[2:] == ("phase", "released") and e.time >= since for e in log.events)
    if released or np.isin(log.ticks["phase"][tracked[0] :], _CUT_SHORT).any():
        return Verdict(False, f"it ended early{cause}; {reason}", findings)
    return Verdict(within, reason, findings)


def _findings(log: FlightLog, metrics: Metrics) -> list[str]:
    found = []
    if not log.whole:
        seconds = log.ticks["time"][-1] - log.ticks["time"][0]
        found.append(f"The log is cut short or damaged; its first {seconds:.1f} s were read.")
    if abs(metrics.skew) > _SKEW_S:
        early, size = metrics.skew > 0, f"{1e3 * abs(metrics.skew):.0f} ms"
        found.append(
            f"The position estimate {'leads' if early else 'lags'} the velocity estimate by "
            f"{size}: a skew, as from a wrong GPS delay. {'Lower' if early else 'Raise'} PX4's "
            f"EKF2_GPS_DELAY (SENS_GPS0_DELAY in newer releases) by {size} or somewhat more."
        )
    if metrics.saturated > 0.02:
        found.append(
            f"The command was at its limits for {metrics.saturated:.0%} of the path. "
            "Fly more slowly, or raise the limits if the aircraft allows it."
        )
    if min(metrics.command_rate, metrics.correction_rate) > 10.0:  # not what the path asks for
        found.append(
            f"The command is restless, at {metrics.command_rate:.0f} m/s³ RMS. Look for an "
            "oscillation or a noisy estimate; resnet-ctrl identify and tune can fit the gains."
        )
    bound = log.settings.get("network.bound", np.inf)
    if log.settings.get("law") != "paper" and metrics.weight_norm > 0.95 * bound:
        found.append(f"The weights have reached network.bound ({bound:g}), which limits learning.")
    if metrics.tick_hz < 45.0:
        found.append(f"The loop ran at {metrics.tick_hz:.0f} Hz. Odometry at 50 Hz tracks better.")
    if metrics.longest_gap > 0.08:
        found.append(
            f"Ticks were up to {1e3 * metrics.longest_gap:.0f} ms apart. "
            "Check the link and the computer's load."
        )
    return found
