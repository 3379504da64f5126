"""Judge the PX4 parameters that decide what happens when the companion computer fails."""

from collections.abc import Iterator, Mapping

AUTOPILOT_PARAMETERS = (
    "COM_OBL_RC_ACT",
    "COM_OF_LOSS_T",
    "COM_RCL_EXCEPT",
    "COM_RC_OVERRIDE",
    "MAN_OVERRIDE_SPD",  # replaces COM_RC_OVERRIDE from PX4 1.18
)
_MANUAL = {0: "Position", 1: "Altitude", 2: "Stabilized"}
_FATAL = {6: "terminate the flight", 7: "disarm in the air"}
_OFFBOARD_EXCEPTION, _OFFBOARD_OVERRIDE = 4, 2


def unread(values: Mapping[str, float]) -> list[str]:
    """The names that are needed and missing."""
    needed = AUTOPILOT_PARAMETERS[: 3 if "MAN_OVERRIDE_SPD" in values else 4]
    return [name for name in needed if name not in values]


def dangers(values: Mapping[str, float]) -> Iterator[str]:
    """Values with which losing the setpoints can crash the aircraft."""
    action, wait = _loss_response(values)
    if action in _FATAL:
        yield (
            f"COM_OBL_RC_ACT is {action}: PX4 would {_FATAL[action]} if setpoints stop; "
            "set it to 5 (Hold)"
        )
    if wait > 2.0:
        yield _long_wait(wait)


def doubts(values: Mapping[str, float]) -> Iterator[str]:
    """Values, PX4's defaults among them, that are safe only with a ready pilot."""
    action, wait = _loss_response(values)
    if action in _MANUAL:
        yield (
            f"COM_OBL_RC_ACT is {action}: if setpoints stop, PX4 goes to {_MANUAL[action]} mode "
            "and a low throttle stick descends; set it to 5 (Hold)"
        )
        if int(values.get("COM_RCL_EXCEPT", 0)) & _OFFBOARD_EXCEPTION:
            yield (
                "COM_RCL_EXCEPT ignores radio loss in Offboard, so that mode may be entered with "
                "nobody flying; set COM_OBL_RC_ACT to 5 (Hold) or COM_RCL_EXCEPT to 0"
            )
    if 1.0 < wait <= 2.0:
        yield _long_wait(wait)
    if wait < 0.25:
        yield f"COM_OF_LOSS_T is {wait:g} s: one late setpoint would end Offboard; set it to 0.5"
    if "MAN_OVERRIDE_SPD" in values:
        if values["MAN_OVERRIDE_SPD"] < 0.0:
            yield "MAN_OVERRIDE_SPD is negative: the sticks do not interrupt Offboard; set it to 1"
    elif not int(values.get("COM_RC_OVERRIDE", 3)) & _OFFBOARD_OVERRIDE:
        yield (
            f"COM_RC_OVERRIDE is {values['COM_RC_OVERRIDE']:g}: the sticks do not interrupt "
            "Offboard; set it to 3"
        )


def _loss_response(values: Mapping[str, float]) -> tuple[int, float]:
    """What PX4 does when setpoints stop, and after how long; safe values where unread."""
    return int(values.get("COM_OBL_RC_ACT", 5)), values.get("COM_OF_LOSS_T", 1.0)


def _long_wait(wait: float) -> str:
    return (
        f"COM_OF_LOSS_T is {wait:g} s: PX4 flies the last acceleration that long if setpoints "
        "stop; set it to 1 or less"
    )
