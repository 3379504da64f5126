"""Rates, time steps and thinning for streams whose stamps cannot be trusted."""

import itertools
import math
from collections import deque

TICK_S = 0.02
LONGEST_STEP_S = 0.2
_SHORTEST_S = 0.001


class Arrivals:
    """When a stream's latest messages arrived."""

    def __init__(self, count: int) -> None:
        self.last = -math.inf
        self.last_gap = math.inf
        self._times: deque[float] = deque(maxlen=count)

    def note(self, now: float) -> None:
        self.last, self.last_gap = now, now - self.last
        self._times.append(now)

    def __len__(self) -> int:
        return len(self._times)

    @property
    def rate(self) -> float:
        """Messages a second; zero until two have come."""
        span = self.last - self._times[0] if self._times else 0.0
        return (len(self._times) - 1) / span if span > 0.0 else 0.0

    @property
    def longest_gap(self) -> float:
        return max((b - a for a, b in itertools.pairwise(self._times)), default=0.0)


class SampleClock:
    """Says how much time passed between two samples, and which samples make a 50 Hz tick."""

    def __init__(self) -> None:
        self.period = TICK_S
        self._credit = self._since_tick = 0.0

    def step(self, by_stamp: float, by_arrival: float) -> float:
        """The time step: the stamps' where it is plausible, otherwise the arrivals'.

        Stamps survive bursts and a slow simulator; arrivals survive a stepped or paused clock.
        """
        plausible = 0.0 < by_stamp <= max(by_arrival, self.period) + TICK_S
        dt = min(max(by_stamp if plausible else by_arrival, 0.0), LONGEST_STEP_S)
        self.period += 0.05 * (dt - self.period)
        self._credit += dt
        self._since_tick += dt
        return dt

    @property
    def due(self) -> bool:
        """Whether this sample is nearer to the next tick's time than the next sample will be."""
        return self._credit >= TICK_S - 0.5 * self.period and self._since_tick >= _SHORTEST_S

    def tick(self) -> float:
        """Spend a tick and return the time since the last one."""
        # The leak pulls the ticks onto the samples; the cap keeps a gap from being caught up on.
        self._credit = min(max(0.98 * (self._credit - TICK_S), -TICK_S), 0.5 * TICK_S)
        dt, self._since_tick = self._since_tick, 0.0
        return min(max(dt, _SHORTEST_S), LONGEST_STEP_S)
