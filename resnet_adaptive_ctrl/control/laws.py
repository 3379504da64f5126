"""Build the controller that the settings name."""

from ..schema import SettingError
from .composite_controller import CompositeController
from .controller import Controller
from .indi import IndiController
from .paper_controller import PaperController
from .pid import PidController
from .settings import ControlSettings
from .signals import Reference, State
from .weights_file import WeightsError, load_weights

_LAWS: dict[str, type[Controller]] = {
    "composite": CompositeController,
    "indi": IndiController,
    "paper": PaperController,
    "pid": PidController,
}


def build_controller(settings: ControlSettings) -> Controller:
    """Return a controller whose kernels are all compiled, so that no step waits for numba."""
    law = _LAWS[settings.law]
    _warm_up(law(settings))
    controller = law(settings)
    if settings.network.file:
        try:
            controller.restore(load_weights(settings.network.file))
        except WeightsError as error:
            raise SettingError(f"network.file: {error}") from None
    return controller


def _warm_up(controller: Controller) -> None:
    here = (0.0, 0.0, 0.0)
    state = State(here, here, (0.0, 0.0, 0.0, 1.0))
    controller.observe(state, 0.02)
    controller.step(state, Reference(here, here), 0.02)
    controller.reset_weights()
