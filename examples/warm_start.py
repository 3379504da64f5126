"""Learn on one flight, save the weights, and start the next flight from them."""

import dataclasses
import tempfile
from pathlib import Path

from resnet_adaptive_ctrl.control.weights_file import save_weights
from resnet_adaptive_ctrl.settings import load_settings
from resnet_adaptive_ctrl.sim.airframe import envelope_airframe
from resnet_adaptive_ctrl.sim.run import fly
from resnet_adaptive_ctrl.sim.scenario import load_scenario
from resnet_adaptive_ctrl.sim.wind import Wind

airframe = envelope_airframe(attitude_gain=3.0, delay_s=0.08, drag=0.7)  # slow, with much drag
scenario = dataclasses.replace(load_scenario("agile"), airframe=airframe, wind=Wind())
first_lap = {"path.seconds": 10}

with tempfile.TemporaryDirectory() as folder:
    weights = Path(folder, "weights.npz")
    practice = fly(load_settings("default", {"path.seconds": 60}), scenario, seed=1)
    save_weights(weights, practice.controller.snapshot())
    cold = fly(load_settings("default", first_lap), scenario, seed=2)
    warm = fly(load_settings("default", {**first_lap, "network.file": weights}), scenario, seed=2)

print(f"first lap, cold: {cold.rms_error:.4f} m")
print(f"first lap, warm: {warm.rms_error:.4f} m")
