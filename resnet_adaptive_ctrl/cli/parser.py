"""The command line's options. It imports nothing heavy, so that `--help` is quick."""

import argparse
from collections.abc import Callable
from pathlib import Path

from .. import __version__

_Parser = argparse.ArgumentParser


def build_parser() -> _Parser:
    parser = _Parser(
        prog="resnet-ctrl",
        description="Fly the built-in simulator, and read, compare and tune flights.",
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True)
    for name, add, text in (
        ("fly", _fly, "fly the built-in simulator, and write a log and a report"),
        ("report", _report, "turn flight logs into one HTML page"),
        ("compare", _compare, "fly the paper's experiment with every controller"),
        ("identify", _identify, "fit an airframe file to a flight log or a PX4 ULog"),
        ("tune", _tune, "search the gains for an airframe and a path"),
    ):
        command = commands.add_parser(name, help=text, description=f"{text[0].upper()}{text[1:]}.")
        add(command)
        command.add_argument("--json", action="store_true", help="print the result as JSON only")
    return parser


def _fly(parser: _Parser) -> None:
    _flight(parser, "360, or a whole track")
    _controller(parser)
    parser.add_argument("--weights", metavar="FILE", help="start from these learned weights")
    parser.add_argument("--save-weights", metavar="FILE", help="save what was learned")
    parser.add_argument("--note", default="", help="text to keep in the log")
    parser.add_argument("--no-report", action="store_true", help="write the log only")
    _out(parser)


def _report(parser: _Parser) -> None:
    parser.add_argument("logs", nargs="+", type=_path, metavar="LOG", help="an MCAP flight log")
    parser.add_argument(
        "--tolerance",
        type=_number(float, 1e-6, 1e3),
        metavar="M",
        help="exit with 1 if an RMS error is above this, or a flight ended early (default: 0.5)",
    )
    parser.add_argument("--title", default="", help="the page's heading")
    parser.add_argument(
        "--out", type=_path, metavar="DIR", help="a folder or an .html file (default: by the log)"
    )
    _figures(parser)


def _compare(parser: _Parser) -> None:
    _flight(parser, "360, or a whole track")
    parser.add_argument(
        "--presets",
        nargs="+",
        metavar="NAME",
        help="presets or YAML files to fly (default: every preset)",
    )
    parser.add_argument(
        "--seeds", type=_number(int, 1, 10_000), default=3, metavar="N", help="(default: 3)"
    )
    _figures(parser)
    _workers(parser)
    _out(parser)


def _identify(parser: _Parser) -> None:
    parser.add_argument("flight", type=_path, metavar="FLIGHT", help="an .mcap log or a .ulg file")
    parser.add_argument(
        "--out", type=_path, metavar="DIR", help="a folder or a .yaml file (default: by the log)"
    )


def _tune(parser: _Parser) -> None:
    _flight(parser, "30")
    _controller(parser)
    parser.add_argument(
        "--trials", type=_number(int, 1, 100_000), default=200, metavar="N", help="(default: 200)"
    )
    parser.add_argument(
        "--delay-margin",
        type=_number(float, 0.0, 1.0),
        metavar="S",
        help="extra delay to stand (default: as before, within 0.03 to 0.05)",
    )
    parser.add_argument(
        "--command-rate",
        type=_number(float, 0.01, 1e3),
        metavar="M/S3",
        help="largest RMS command rate (default: 1.5 times that before tuning)",
    )
    _workers(parser)
    _out(parser)


def _flight(parser: _Parser, seconds: str) -> None:
    parser.add_argument("--scenario", metavar="NAME", help="by name or a YAML file (default: wind)")
    parser.add_argument("--airframe", metavar="NAME", help="replaces the scenario's; also a file")
    parser.add_argument("--track", metavar="CSV", help="fly this file of time, x, y, z")
    parser.add_argument(
        "--seconds",
        type=_number(float, 1e-3, 86400.0),
        metavar="S",
        help=f"time on the path (default: {seconds})",
    )
    parser.add_argument("--config", metavar="YAML", help="settings, as the node takes them")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="one setting, such as path.lap_s=12; may be repeated",
    )
    parser.add_argument(
        "--seed", type=_number(int, 0, 2**31), default=0, metavar="N", help="(default: 0)"
    )


def _controller(parser: _Parser) -> None:
    parser.add_argument("--preset", metavar="NAME", help="the controller (default: default)")


def _figures(parser: _Parser) -> None:
    parser.add_argument(
        "--figures", choices=("png", "pdf"), help="also write each figure as a file"
    )


def _workers(parser: _Parser) -> None:
    parser.add_argument(
        "--jobs", type=_number(int, 1, 1024), metavar="N", help="processes (default: every core)"
    )
    parser.add_argument("--dask", metavar="ADDRESS", help="run on this Dask scheduler's workers")


def _out(parser: _Parser) -> None:
    parser.add_argument(
        "--out", type=_path, default=Path("flights"), metavar="DIR", help="(default: flights)"
    )


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _number(kind: Callable[[str], float], low: float, high: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= (value := kind(text)) <= high:
            raise argparse.ArgumentTypeError(f"must be between {low:g} and {high:g}, not {text}")
        return value

    return number
