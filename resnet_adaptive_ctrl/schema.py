"""Typed settings: one declaration gives the default, the validation and the documentation.

A group of settings is a frozen dataclass whose fields are `setting(...)` or further groups.
A setting's key is its dotted path, such as `limits.up_accel`.
"""

import contextlib
import dataclasses
import difflib
import functools
import math
import numbers
import os
import reprlib
from collections.abc import Mapping
from typing import Any, TypeVar

Value = bool | int | float | str | tuple[float, ...]
_Group = TypeVar("_Group")


class SettingError(ValueError):
    """A setting or a settings file is wrong. The message names the key or the file."""


@dataclasses.dataclass(frozen=True)
class Spec:
    """One setting. The default's type is the setting's type; a tuple is a list of reals."""

    default: Value
    description: str
    low: float | None = None
    high: float | None = None
    choices: tuple[str, ...] = ()
    length: int | None = None
    live: bool = False

    def coerce(self, key: str, value: object) -> Value:
        """Return `value` as this setting's type, or raise `SettingError`."""
        if isinstance(self.default, bool):
            if not isinstance(value, bool):
                raise _refusal(key, value, "true or false")
            return value
        if isinstance(self.default, str):
            text = os.fspath(value) if isinstance(value, os.PathLike) else value
            if not isinstance(text, str):
                raise _refusal(key, value, "text")
            if self.choices and text.lower() not in self.choices:
                raise _refusal(key, value, "one of " + ", ".join(self.choices))
            return text.lower() if self.choices else text
        if isinstance(self.default, tuple):
            return self._list(key, value)
        number = self._number(key, value)
        if isinstance(self.default, int):
            if not number.is_integer():
                raise _refusal(key, value, "a whole number")
            return int(number)
        return number

    def _list(self, key: str, value: Any) -> tuple[float, ...]:
        if isinstance(value, str | bytes | Mapping) or not hasattr(value, "__len__"):
            raise _refusal(key, value, "a list of numbers")
        if self.length is not None and len(value) != self.length:
            raise _refusal(key, value, f"a list of {self.length} numbers")
        return tuple(self._number(key, item) for item in value)

    def _number(self, key: str, value: Any) -> float:
        number = math.nan
        # Text is tried because PyYAML reads 1e-6 as text, where ROS reads a number.
        if isinstance(value, numbers.Real | str) and not isinstance(value, bool):
            with contextlib.suppress(ValueError, OverflowError):
                number = float(value)
        if not math.isfinite(number):
            raise _refusal(key, value, "a finite number")
        if self.low is not None and self.high is not None and not self.low <= number <= self.high:
            raise _refusal(key, value, f"between {self.low:g} and {self.high:g}")
        return number


def _refusal(key: str, value: object, wanted: str) -> SettingError:
    return SettingError(f"{key} must be {wanted}, not {reprlib.repr(value)}")


def setting(
    default: Value,
    description: str,
    low: float | None = None,
    high: float | None = None,
    *,
    choices: tuple[str, ...] = (),
    length: int | None = None,
    live: bool = False,
) -> Any:
    """Declare a setting. Numbers need a range; `live` ones may change in flight."""
    spec = Spec(default, description, low, high, choices, length, live)
    return dataclasses.field(default=default, metadata={"spec": spec})


@functools.cache
def specs(group: type) -> dict[str, Spec]:
    """Every setting under the class `group`, by key."""
    found = {}
    for field in dataclasses.fields(group):
        if "spec" in field.metadata:
            found[field.name] = field.metadata["spec"]
        else:
            inner: type = type(field.default)
            found.update({f"{field.name}.{key}": spec for key, spec in specs(inner).items()})
    return found


def values(group: object) -> dict[str, Value]:
    """Every value in `group`, by key."""
    kind: type = type(group)
    return {key: functools.reduce(_child, key.split("."), group) for key in specs(kind)}  # type: ignore[misc]


def _child(group: object, name: str) -> Any:
    return getattr(group, name)


def dotted(tree: Mapping[Any, Any], prefix: str = "") -> dict[str, Any]:
    """Flatten nested mappings to dotted keys."""
    flat: dict[str, Any] = {}
    for name, value in tree.items():
        key = f"{prefix}{name}"
        leaves = dotted(value, f"{key}.") if isinstance(value, Mapping) else {key: value}
        if twice := flat.keys() & leaves.keys():
            raise SettingError(f"{min(twice)} is set twice")
        flat.update(leaves)
    return flat


def updated(group: _Group, changes: Mapping[str, Any]) -> _Group:
    """Return `group` with all of `changes` applied, or raise `SettingError` and apply none."""
    kind: type = type(group)
    known = specs(kind)
    checked = {}
    for key, value in dotted(changes).items():
        if value is None and any(name.startswith(f"{key}.") for name in known):
            continue  # a section whose lines are all commented out
        if key not in known:
            near = difflib.get_close_matches(key.lower(), known, n=1)
            hint = f"; did you mean {near[0]}?" if near else ""
            raise SettingError(f"unknown setting {key}{hint}")
        checked[key] = known[key].coerce(key, value)
    return _replaced(group, checked)  # type: ignore[no-any-return]


def _replaced(group: Any, changes: Mapping[str, Value]) -> Any:
    own: dict[str, Any] = {}
    nested: dict[str, dict[str, Value]] = {}
    for key, value in changes.items():
        name, _, rest = key.partition(".")
        if rest:
            nested.setdefault(name, {})[rest] = value
        else:
            own[name] = value
    own.update({name: _replaced(getattr(group, name), inner) for name, inner in nested.items()})
    return dataclasses.replace(group, **own)
