"""The operator's services. Files are read and written outside the flight loop's lock."""

import gc
from collections.abc import Callable
from functools import partial
from typing import Any

from std_srvs.srv import Trigger

from ..analysis.log_writer import LogWriter
from ..control.weights_file import WeightsError, load_weights, save_weights
from ..flight.loop import FlightLoop
from ..flight.messages import Reply
from ..settings import Settings
from .port import Port
from .recorder import Recorder, discard


class Commands:
    def __init__(
        self, port: Port, loop: FlightLoop, recorder: Recorder, settings: Callable[[], Settings]
    ) -> None:
        self.operator_has_spoken = False
        """~/start, ~/hold or ~/land was called, so the node must not start by itself."""
        self._port = port
        self._loop = loop
        self._recorder = recorder
        self._settings = settings
        self._offer("start", self.start, steers=True)
        self._offer("hold", partial(self._locked, loop.hold), steers=True)
        self._offer("land", partial(self._locked, loop.land), steers=True)
        self._offer("reset_weights", partial(self._locked, loop.reset_weights))
        self._offer("save_weights", self._save_weights)
        self._offer("load_weights", self._load_weights)

    def _offer(self, name: str, command: Callable[[], Reply], steers: bool = False) -> None:
        def serve(request: Any, response: Any) -> Any:
            self.operator_has_spoken |= steers
            try:
                response.success, response.message = command()
            except WeightsError as error:
                response.success, response.message = False, str(error)
            return response

        self._port.node.create_service(Trigger, f"~/{name}", serve)

    def _locked(self, command: Callable[[float], Reply]) -> Reply:
        with self._port.lock:
            return command(self._port.now())

    def start(self) -> Reply:
        settings, recorder = self._settings(), self._recorder
        log = LogWriter(settings.files.logs, settings)
        gc.freeze()  # what exists now is never scanned again, which keeps collections short
        with self._port.lock:
            previous, recorder.log = recorder.log, log  # so that it holds the start's own events
            reply = self._loop.start(self._port.now())
            recorder.log = previous
            if reply.accepted:
                recorder.switch_to(log)
        if not reply.accepted:
            discard(log)
        return reply

    def _save_weights(self) -> Reply:
        path = self._settings().files.weights
        with self._port.lock:
            learned = self._loop.controller.snapshot()
        save_weights(path, learned)
        return Reply(True, f"saved the weights to {path}")

    def _load_weights(self) -> Reply:
        path = self._settings().files.weights
        learned = load_weights(path)
        with self._port.lock:
            if self._loop.active:
                return Reply(False, "weights are loaded before a flight, not during one")
            self._loop.controller.restore(learned)
        return Reply(True, f"loaded the weights from {path}")
