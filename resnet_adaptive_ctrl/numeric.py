"""The array type and the compiler settings that every layer shares."""

import hashlib
from collections.abc import Callable
from types import CodeType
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

    fingerprint = _fingerprint(function)
    function.__qualname__ += f"_{fingerprint}"  # names the cache file
    compiled = njit(cache=True, error_model="numpy", fastmath={"reassoc", "contract"})(function)
    compiled.fingerprint = fingerprint
    return cast(_Function, compiled)


def direct(compiled: _Function) -> _Function:
    """A kernel for callers whose argument types never change, without numba's look-up of them."""
    from numba import typeof

    entry: Any = None

    def call(*arguments: Any) -> Any:
        nonlocal entry
        entry = entry or cast(Any, compiled).compile(tuple(map(typeof, arguments)))
        return entry(*arguments)

    return cast(_Function, call)


def _fingerprint(function: Callable[..., Any]) -> str:
    """Digest the code with the kernels and constants that it uses.

    numba watches only a kernel's own file, so after an upgrade it would keep flying a cached
    copy of whatever the kernel imports.
    """
    code = function.__code__
    used = [function.__globals__.get(name) for name in code.co_names]
    constants = [value for value in used if isinstance(value, int | float | tuple)]
    literals = [value for value in code.co_consts if not isinstance(value, CodeType)]
    callees = [getattr(value, "fingerprint", "") for value in used]
    text = repr((code.co_code, code.co_names, literals, constants, callees))
    return hashlib.sha256(text.encode()).hexdigest()[:8]
