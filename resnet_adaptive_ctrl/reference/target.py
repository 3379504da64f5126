"""What is heard of a live target or from a planner."""

from numpy.typing import ArrayLike

from .settings import ReferenceSettings


class TargetFeed:
    """Takes samples on the flight loop's thread. `now` is the loop's clock."""

    def __init__(self, settings: ReferenceSettings) -> None:
        self._settings = settings

    def observe(
        self,
        now: float,
        age: float | None,
        frame: str,
        position: ArrayLike,
        velocity: ArrayLike | None = None,
    ) -> None:
        """Take one sample of the target, `age` seconds old on arrival (None if unknown)."""

    def follow(
        self,
        now: float,
        age: float | None,
        frame: str,
        times: ArrayLike,
        positions: ArrayLike,
        velocities: ArrayLike | None = None,
        accelerations: ArrayLike | None = None,
    ) -> None:
        """Take a planner's points. `times` count from the message's stamp."""
