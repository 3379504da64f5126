"""The controller's process."""

import sys
from typing import Any

from ..settings_file import NODE_NAME
from .process import run_node


def _fly(node: Any) -> int:
    from .node import ControllerNode
    from .running import Runner

    return Runner(ControllerNode(node, sys.argv)).run()


def main() -> int:
    return run_node(NODE_NAME, _fly)


if __name__ == "__main__":
    sys.exit(main())
