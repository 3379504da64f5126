"""Measures the noise of unevenly timed samples of a smooth motion."""

import collections
import math

from ..numeric import Array

_MEMORY_S = 10.0
_SAMPLES = 4  # their divided difference cancels any constant acceleration
_FIRST, _LEAST = 0.05**2, 0.001**2


class NoiseMeter:
    """Of one quantity, on each horizontal axis."""

    def __init__(self) -> None:
        self.variance = _FIRST
        self._recent: collections.deque[tuple[float, complex]] = collections.deque(maxlen=_SAMPLES)
        self._evidence = 0.0

    def add(self, time: float, sample: Array) -> None:
        self._recent.append((time, complex(sample[0], sample[1])))
        if len(self._recent) < _SAMPLES:
            return
        times, values = zip(*self._recent, strict=True)
        weights = [1.0 / math.prod(t - other for other in times if other != t) for t in times]
        difference = sum(weight * value for weight, value in zip(weights, values, strict=True))
        variance = 0.5 * (abs(difference) / math.hypot(*weights)) ** 2 + _LEAST
        self._evidence = self._evidence * math.exp((times[-2] - time) / _MEMORY_S) + 1.0
        self.variance += (variance - self.variance) / self._evidence

    def restart(self) -> None:
        """The samples have stepped, which is no noise."""
        self._recent.clear()
