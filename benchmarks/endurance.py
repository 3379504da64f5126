"""The default after a payload change, over an hour, and from saved weights (built-in simulator)."""

import resource
from dataclasses import replace

import numpy as np
from scenario_sets import REPORT_SEED, ROOMY, airframes, scenario

from resnet_adaptive_ctrl import Reference, State
from resnet_adaptive_ctrl.analysis.tables import markdown
from resnet_adaptive_ctrl.control.laws import build_controller
from resnet_adaptive_ctrl.reference.plan import Envelope, Stage, plan
from resnet_adaptive_ctrl.settings import load_settings

DT = 0.02


class Flight:
    """One controller and one aircraft through several paths, with no restart in between."""

    def __init__(self, chosen, seed=REPORT_SEED):
        self.settings = chosen.applied_to(load_settings("default", ROOMY))
        self.controller = build_controller(self.settings)
        self.plant = chosen.autopilot(seed).plant
        self.place = self.plant.estimate()[0]

    def fly(self, seconds, payload=1.0, **path):
        """The squared errors on the path. The mass changes by `payload` halfway along it."""
        settings = replace(self.settings, path=replace(self.settings.path, seconds=seconds, **path))
        guide = plan(settings, Envelope(8, 3, 6, 4, 4), self.place, np.zeros(3), 0.0)
        squares = []
        while guide.stage is not Stage.DONE:
            rows, state = guide.advance(self.plant.time, DT), State(*self.plant.estimate())
            self.plant.command(acceleration=self.controller.step(state, Reference(*rows), DT))
            self.plant.advance(DT)
            if guide.stage is Stage.PATH:
                squares.append(np.sum((rows[0] - state.position) ** 2))
                if len(squares) == round(seconds / DT / 2):
                    self.plant.scale_mass(payload)
        self.place = rows[0]
        return np.array(squares)


def rms(squares, start, end):
    return f"{1e3 * np.sqrt(squares[round(start / DT) : round(end / DT)].mean()):.1f}"


def main():
    rng = np.random.default_rng(REPORT_SEED)
    table = [
        ["RMS error, mm", "Before +25 % mass", "After", "Peak", "Hour: start", "After the hover"]
    ]
    table[0] += ["End", "First agile lap: cold", "Warm"]
    for name, airframe in airframes(rng, 5).items():
        moderate = scenario(name, airframe, rng, lap=15, wind=3)
        loaded = Flight(moderate).fly(300, payload=1.25)
        row = [
            name,
            rms(loaded, 60, 150),
            rms(loaded, 210, 300),
            f"{1e3 * loaded.max() ** 0.5:.0f}",
        ]
        hour = Flight(moderate)
        first, _, last = hour.fly(1200), hour.fly(1200, kind="hover"), hour.fly(1200)
        row += [rms(first, 60, 360), rms(last, 0, 300), rms(last, 900, 1200)]
        agile = scenario(name, airframe, rng, lap=10, wind=4)
        teacher, cold, warm = Flight(agile), Flight(agile, 1), Flight(agile, 1)
        teacher.fly(60)
        warm.controller.restore(teacher.controller.snapshot())
        table.append([*row, rms(cold.fly(10), 0, 10), rms(warm.fly(10), 0, 10)])
        print(f"{name}: peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB")
    print(markdown(table))


if __name__ == "__main__":
    main()
