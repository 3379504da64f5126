"""One real link between a peer and a flight loop that only remembers what it was told."""

from collections import defaultdict

from ros_peers import Mavros, Px4
from ros_rig import need

from resnet_adaptive_ctrl.node_settings import NodeSettings
from resnet_adaptive_ctrl.ros.links import make_link
from resnet_adaptive_ctrl.ros.port import Port


class Listener:
    """`told["on_status"]` lists the arguments of each such call."""

    active = False
    odometry_rate = 50.0

    def __init__(self):
        self.told = defaultdict(list)

    def __getattr__(self, name):
        return lambda *arguments: self.told[name].append(arguments)


class Bench:
    def __init__(self, rig, kind, peer=None):
        need(kind)
        self.rig, self.loop, self.warnings = rig, Listener(), []
        self.peer = peer or (Mavros if kind == "mavros" else Px4)(rig)
        self.link = make_link(Port(rig.add_node("us")), NodeSettings(kind), self.warnings.append)
        self.link.attach(self.loop)

    def until(self, condition, doing=lambda: None):
        return self.rig.until(condition, lambda: (self.link.maintain(), doing()), patience=60.0)

    def hear(self, name, doing, wanted=lambda value: True):
        """Repeat `doing` until the loop is told a `wanted` value through `name`, and return it."""
        told = self.loop.told[name]
        told.clear()
        self.until(lambda: told and wanted(told[-1][1]), doing)
        return told[-1][1]

    def report(self, mode, expected):
        self.hear("on_status", lambda: self.peer.status(mode), lambda s: s.mode is expected)

    def ready(self):
        self.until(lambda: not self.link.problems())
