"""Planning a guide from dotted settings, and playing it to its end."""

import numpy as np

from resnet_adaptive_ctrl.reference.plan import Envelope, Stage, plan
from resnet_adaptive_ctrl.reference.settings import ReferenceSettings
from resnet_adaptive_ctrl.schema import updated

ENVELOPE = Envelope(8.0, 3.0, 5.6, 4.0, 3.6)
START = np.array([10.0, -20.0, 2.5])
DT = 0.02


def settings_of(**path):
    groups = {name: path.pop(name, {}) for name in ("heading", "target")}
    return updated(ReferenceSettings(), {"path": path, **groups})


def guide_of(envelope=ENVELOPE, position=START, velocity=(0, 0, 0), yaw=0.0, **path):
    return plan(settings_of(**path), envelope, position, velocity, yaw)


def play(guide, each=None):
    """Every tick's motion and stage. `each(now)` runs before a tick."""
    motions, stages = [], []
    while guide.stage is not Stage.DONE:
        now = (len(motions) + 1) * DT
        assert now < 1000
        if each:
            each(now)
        motions.append(guide.advance(now, DT))
        stages.append(guide.stage)
    return np.array(motions), np.array(stages)


def assert_smooth(motion, envelope=ENVELOPE):
    """Each row is the integral of the next, nothing exceeds the limits, and it ends at rest."""
    mismatch = np.diff(motion[:, :4], axis=0) - (motion[1:, 1:] + motion[:-1, 1:]) * DT / 2
    largest = np.abs(motion[:, 1:]).max(axis=(0, 2))
    assert (np.abs(mismatch[:-1]).max(axis=(0, 2)) < 0.05 * DT * largest + 1e-6).all()
    assert envelope.slowdown(Envelope.of(motion)) < 1.01
    assert np.abs(motion[-1, 1:]).max() < 1e-6
