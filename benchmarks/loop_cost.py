"""CPU time of one tick on the path, by part, and whether memory grows in a long flight."""

import resource
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

from resnet_adaptive_ctrl.flight.record import Phase
from resnet_adaptive_ctrl.settings import load_settings
from resnet_adaptive_ctrl.sim.scenario import SCENARIOS
from resnet_adaptive_ctrl.sim.simulation import Simulation

SECONDS = 600.0
spent: Counter[str] = Counter()


def meter(owner: object, method: str, part: str) -> None:
    inner: Callable[..., Any] = getattr(owner, method)

    def metered(*arguments: Any) -> Any:
        began = time.thread_time_ns()
        result = inner(*arguments)
        spent[part] += time.thread_time_ns() - began
        return result

    setattr(owner, method, metered)


def run(simulation: Simulation) -> float:
    """Microseconds a tick."""
    began = time.thread_time()
    simulation.run(SECONDS)
    return (time.thread_time() - began) / (50 * SECONDS) * 1e6


def main() -> None:
    scenario = SCENARIOS["wind"]
    settings = scenario.applied_to(load_settings("default", {"path.seconds": 4 * SECONDS}))
    simulation = Simulation(settings, scenario)
    simulation.start()
    simulation.run(30.0)
    run(simulation)
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    whole = run(simulation)
    growth = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - memory
    meter(simulation.loop.controller, "step", "controller")
    meter(simulation.loop.guide, "advance", "reference")
    for method in ("advance", "estimate", "command"):
        meter(simulation.autopilot.plant, method, "plant")
    run(simulation)
    assert simulation.loop.phase is Phase.TRACKING
    parts = {part: total / (50 * SECONDS) / 1e3 for part, total in spent.items()}
    parts["flight loop, link and autopilot"] = whole - sum(parts.values())
    for part, cost in (*parts.items(), ("whole tick", whole)):
        print(f"{part:32s}{cost:6.1f} us")
    print(f"{0.02e6 / whole:.0f} times real time; memory grew by {growth} kB in {SECONDS:.0f} s")


if __name__ == "__main__":
    main()
