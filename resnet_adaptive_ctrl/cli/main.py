"""The entry point: exit status 0 is success, 1 a poor result, 2 bad input."""

import importlib
import os
import sys
from collections.abc import Sequence

from .parser import build_parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run `resnet-ctrl` and return its exit status."""
    arguments = build_parser().parse_args(argv)
    # The matrices are tiny, and parallel work uses processes.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    try:
        command = importlib.import_module(f"{__package__}.{arguments.command}")
        status: int = command.run(arguments)
    except (ValueError, OSError) as error:
        print(f"resnet-ctrl {arguments.command}: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print(f"resnet-ctrl {arguments.command}: interrupted", file=sys.stderr)
        return 130
    return status
