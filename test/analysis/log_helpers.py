"""Made-up ticks with known values, and logs of them."""

import numpy as np

from resnet_adaptive_ctrl.analysis.log_writer import LogWriter
from resnet_adaptive_ctrl.flight.record import Event, Level, Phase, Record
from resnet_adaptive_ctrl.reference.plan import prepare
from resnet_adaptive_ctrl.settings import load_settings

SETTINGS = load_settings("default", {"path.lap_s": 10})
EVENT = Event(0.01, Level.WARNING, "fault", "Böe: 12 m/s²")


def record_at(index, error=0.03, skew=0.0, phase=Phase.TRACKING):
    """On the eight, `error` short of it to the east. The position is `skew` seconds early."""
    time = index * 0.02
    curve = prepare(SETTINGS).curve
    reference = curve(time)
    position, velocity = reference[0] - [error, 0, 0], curve(time - skew)[1]
    terms = np.arange(18.0).reshape(6, 3)
    attitude = np.array([0.0, 0.0, 0.6, 0.8])
    state = position, velocity, attitude, reference, reference[2], terms
    return Record(time, phase, *state, 1.5, 0.2, 1.6, index % 10 == 0, 1e-4, position + 0.01)


def write_log(folder, ticks=100, events=(EVENT,), notes=None, **tick):
    writer = LogWriter(folder, SETTINGS, notes, epoch=1000.0, real_time=False)
    for event in events:
        writer.event(event)
    for index in range(ticks):
        writer.record(record_at(index, **tick))
    writer.close()
    assert not writer.error
    return writer.path
