"""The flight loop's state as a /diagnostics message."""

from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue

from ..flight.loop import FlightLoop
from ..flight.record import Phase
from .frames import set_stamp
from .port import Port

_TROUBLE = (Phase.FALLBACK, Phase.RELEASED)


class Diagnostics:
    def __init__(self, port: Port, loop: FlightLoop) -> None:
        self._port = port
        self._loop = loop
        self._publisher = port.node.create_publisher(DiagnosticArray, "/diagnostics", 10)

    def publish(self) -> None:
        if not self._publisher.get_subscription_count():
            return
        loop = self._loop
        with self._port.lock:
            now = self._port.now()
            level, summary = self._verdict(now)
            facts = {
                "phase": loop.phase.name,
                "cause": loop.cause,
                "warnings": "" if loop.active else "; ".join(loop.warnings(now)),
                "odometry_hz": f"{loop.odometry_rate:.1f}",
                "status_hz": f"{loop.status_rate:.1f}",
                "rms_error_m": f"{loop.rms_error:.4f}",
                "peak_error_m": f"{loop.peak_error:.4f}",
                "weight_norm": f"{loop.controller.weight_norm:.4g}",
            }
        status = DiagnosticStatus(
            level=level,
            name=f"{self._port.node.get_fully_qualified_name()}: flight",
            message=summary,
            hardware_id="px4",
            values=[KeyValue(key=key, value=value) for key, value in facts.items()],
        )
        message = DiagnosticArray(status=[status])
        set_stamp(message.header.stamp, self._port.ros_time())
        self._publisher.publish(message)

    def _verdict(self, now: float) -> tuple[Any, str]:
        loop = self._loop
        if loop.phase in _TROUBLE:
            return DiagnosticStatus.ERROR, f"{loop.phase.name}: {loop.cause}"
        if loop.active:
            if loop.cause:
                return DiagnosticStatus.WARN, f"{loop.phase.name}: {loop.cause}"
            return DiagnosticStatus.OK, loop.phase.name
        if refusals := loop.refusals(now):
            return DiagnosticStatus.WARN, "not ready: " + "; ".join(refusals)
        return DiagnosticStatus.OK, "ready for ~/start"
