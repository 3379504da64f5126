"""The one-call way to a controller."""

import os
from collections.abc import Mapping
from typing import Any

from .control.controller import Controller
from .control.laws import build_controller
from .settings import load_settings


def load_controller(
    source: str | os.PathLike[str] = "default", overrides: Mapping[str, Any] | None = None
) -> Controller:
    """Build the controller of a preset or a YAML file, compiled and ready to step."""
    return build_controller(load_settings(source, overrides))
