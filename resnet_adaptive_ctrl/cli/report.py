"""`resnet-ctrl report`: flight logs to one page."""

from argparse import Namespace

from ..analysis.report import write_report
from ..analysis.verdict import DEFAULT_TOLERANCE
from .output import output_path, print_result


def run(arguments: Namespace) -> int:
    tolerance = arguments.tolerance or DEFAULT_TOLERANCE
    wanted = output_path(arguments.out, arguments.logs[0], ".html")
    page, flights = write_report(
        arguments.logs, wanted, tolerance, arguments.title, arguments.figures
    )
    lines, results = [], []
    for _, log, metrics, verdict in flights:
        lines.append(f"{'Pass' if verdict.passed else 'Fail'}: {log.path}: {verdict.reason}")
        lines += [f"  {finding}" for finding in verdict.findings]
        results.append(
            {
                "log": log.path,
                "whole": log.whole,
                **verdict._asdict(),
                "rms_error_m": metrics.rms_error,
                "metrics": metrics._asdict(),
            }
        )
    passed = all(flight.verdict.passed for flight in flights)
    result = {"passed": passed, "tolerance_m": tolerance, "report": page, "flights": results}
    print_result(arguments.json, result, [*lines, f"Report: {page}"])
    return 0 if passed else 1
