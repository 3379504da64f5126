"""A PX4 path and target tracker whose ResNet learns in flight."""

from importlib import import_module
from pkgutil import extend_path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .control.resnet import ResNet
    from .control.signals import Reference, State
    from .loading import load_controller

# The generated `msg` package may be installed apart from these sources.
__path__ = extend_path(__path__, __name__)

__version__ = "0.2.0"
__all__ = ["Reference", "ResNet", "State", "load_controller"]

_HOMES = {
    "Reference": ".control.signals",
    "ResNet": ".control.resnet",
    "State": ".control.signals",
    "load_controller": ".loading",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `resnet-ctrl --help` does not wait for numba."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(_HOMES[name], __name__), name)
    return value
