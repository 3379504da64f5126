"""Read settings from YAML, in the form that ROS 2 nodes take or as a plain mapping."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from .schema import SettingError, dotted

NODE_NAME = "resnet_adaptive_ctrl"
MAX_BYTES = 250_000
_ROS_KEY = ".ros__parameters."


class _Loader(yaml.SafeLoader):
    """Refuses what ROS 2 refuses (aliases) and what would silently lose a value (repeats)."""

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent):  # type: ignore[no-untyped-call,unused-ignore]
            raise yaml.YAMLError(f"line {self.line + 1}: ROS 2 does not take aliases")
        return super().compose_node(parent, index)

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.YAMLError(f"line {key.start_mark.line + 1}: {key.value} is set twice")
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def read_settings(path: str | os.PathLike[str]) -> dict[str, Any]:
    """Return the dotted keys and values in the file. Raises `SettingError` naming the file."""
    try:
        with Path(path).expanduser().open("rb") as file:
            text = file.read(MAX_BYTES + 1)
        if len(text) > MAX_BYTES:
            raise SettingError(f"larger than {MAX_BYTES // 1000} kB")
        tree = yaml.load(text, _Loader)
        if not isinstance(tree, Mapping):
            raise SettingError("holds no `key: value` settings")
        return _for_our_node(dotted(tree))
    except OSError as error:
        raise SettingError(f"{path}: {error.strerror}") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise SettingError(f"{path}: {error}") from None


def _for_our_node(flat: dict[str, Any]) -> dict[str, Any]:
    """Keep the sections for every node and for ours; a lone other one, MAVROS's apart, is ours."""
    sections: dict[str, dict[str, Any]] = {}
    for key, value in flat.items():
        node, marker, name = key.partition(_ROS_KEY)
        sections.setdefault(node if marker else "", {})[name if marker else key] = value
    if "" in sections and len(sections) > 1:
        raise SettingError(f"{next(iter(sections['']))} stands outside ros__parameters")
    nodes = [node for node in sections if "mavros" not in node]
    general = [node for node in nodes if node.endswith("*")]
    named = [node for node in nodes if node not in general]
    ours = [node for node in named if node.endswith(NODE_NAME)] or named
    if len(ours) > 1:
        raise SettingError(f"has sections for several nodes ({', '.join(ours)}); keep one")
    return {key: value for node in general + ours for key, value in sections[node].items()}
