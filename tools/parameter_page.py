"""Write docs/parameters.md from the settings' schema."""

import itertools
import json
from pathlib import Path

from resnet_adaptive_ctrl.schema import specs, values
from resnet_adaptive_ctrl.settings import PRESETS, Settings, load_settings

PAGE = Path(__file__).resolve().parents[1] / "docs" / "parameters.md"
_INTRODUCTION = """\
# Parameters

<!-- Written by `tools/run python tools/parameter_page.py`; edit the schema, not this page. -->

Every setting is a ROS 2 parameter of the node, a key of a YAML file and an argument of
`resnet-ctrl --set`. A preset is applied first, then the file, then single overrides.

```yaml
/**:
  ros__parameters:
    preset: default
    limits:
      horizontal_accel: 4
    path.lap_s: 20
```

`2` is taken for `2.0`. An unknown key or a bad value stops the start and is named. A file may be
up to 250 kB. Only the settings marked *live* can change in flight: gains ramp over 2 s, and a set
of changes is applied whole or refused whole.
"""


def _range(spec):
    if spec.choices:
        return ", ".join(spec.choices)
    span = "" if spec.low is None else f"{spec.low:.10g} to {spec.high:.10g}"
    return f"{spec.length} numbers, {span}" if spec.length else span


def _table(keys):
    lines = ["| Key | Default | Range | Live | Meaning |", "|---|---|---|---|---|"]
    for key in keys:
        spec = specs(Settings)[key]
        cells = f"`{key}`", f"`{json.dumps(spec.default)}`", _range(spec), "yes" * spec.live
        lines.append(f"| {' | '.join(cells)} | {spec.description} |")
    return "\n".join(lines)


def _presets():
    lines, defaults = ["| Preset | Differs from the defaults in |", "|---|---|"], values(Settings())
    for name in PRESETS:
        own = values(load_settings(name)).items()
        changes = [f"`{k}` {json.dumps(v)}" for k, v in own if v != defaults[k] and k != "preset"]
        lines.append(f"| `{name}` | {', '.join(changes) or 'nothing'} |")
    return "\n".join(lines)


def page():
    def group(key):
        return key.rpartition(".")[0]

    parts = [_INTRODUCTION.rstrip(), "## Presets", _presets()]
    for name, keys in itertools.groupby(sorted(specs(Settings), key=group), group):
        parts += [f"## {name or 'General'}", _table(keys)]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
