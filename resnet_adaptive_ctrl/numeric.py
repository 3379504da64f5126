"""The array type and the compiler settings that every layer shares."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
GRAVITY = 9.80665

_Function = TypeVar("_Function", bound=Callable[..., Any])


def kernel(function: _Function) -> _Function:
    """Compile `function` on first use and cache it on disk.

    Sums may be reordered, so that loops vectorise. NaN and infinity keep their meaning.
    """
    from numba import njit

    compiler = njit(cache=True, error_model="numpy", fastmath={"reassoc", "contract"})
    return cast(_Function, compiler(function))
