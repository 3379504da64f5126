"""Strike the simulated x500 with each fault at full speed on the eight, and time the response."""

import argparse
import dataclasses
import math

import numpy as np

from resnet_adaptive_ctrl.flight.record import Phase
from resnet_adaptive_ctrl.settings import load_settings
from resnet_adaptive_ctrl.sim.faults import Fault
from resnet_adaptive_ctrl.sim.referee import RefereedFlight
from resnet_adaptive_ctrl.sim.scenario import SCENARIOS, LinkModel

FAULTS = {
    "Odometry stops": Fault("dropout"),
    "Odometry freezes": Fault("frozen"),
    "Odometry is NaN": Fault("nan"),
    "Position jumps by 2 m": Fault("position_jump", size=2.0),
    "Estimate flagged invalid": Fault("invalid"),
    "Status stops": Fault("no_status"),
    "Battery low": Fault("battery", size=0.15),
    "`~/hold`": Fault("hold"),
    "Ctrl-C": Fault("shutdown"),
    "Pilot takes over": Fault("pilot"),
    "Link lost": Fault("link_loss"),
    "Loop stalls for 3 s": Fault("stall", seconds=3.0),
}


def measure(fault: Fault, lap_s: float, status_hz: float) -> str:
    scenario = dataclasses.replace(SCENARIOS["wind"], link=LinkModel(status_hz=status_hz))
    flight = RefereedFlight(load_settings("default", {"path.lap_s": lap_s}), scenario)
    plant, loop = flight.autopilot.plant, flight.loop
    flight.start()
    flight.run(15.0 + lap_s)
    assert loop.guide is not None
    while math.hypot(*plant.velocity) < 0.98 * loop.guide.peaks.speed:
        flight.step()
    began, start = plant.time, plant.position
    flight.faults.add(dataclasses.replace(fault, at=began - flight.started))
    noticed = left = math.nan
    places = []
    while plant.time < began + 10.0:
        flight.step()
        places.append(plant.position - start)
        if math.isnan(noticed) and loop.phase is not Phase.TRACKING:
            noticed = plant.time - began
        if math.isnan(left) and flight.autopilot.mode.value != "Offboard":
            left, mode = plant.time - began, flight.autopilot.mode.value
            mode += " (failsafe)" if flight.autopilot.failsafe else ""
    distance = np.hypot(*np.transpose(places)[:2]).max()
    return f"{noticed:.2f} | {mode} after {left:.1f} s | {distance:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lap", type=float, default=30.0, help="lap time, s")
    parser.add_argument("--status-hz", type=float, default=10.0)
    arguments = parser.parse_args()
    print("| Fault | Loop responds after, s | PX4's mode | Distance, m |\n|---|---|---|---|")
    for name, fault in FAULTS.items():
        print(f"| {name} | {measure(fault, arguments.lap, arguments.status_hz)} |")


if __name__ == "__main__":
    main()
