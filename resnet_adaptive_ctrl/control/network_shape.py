"""The network that the settings describe."""

from ..schema import SettingError
from .resnet import ResNet
from .settings import NetworkSettings


def build_network(shape: NetworkSettings, inputs: int, most_weights: int) -> ResNet:
    """Raise `SettingError` if it would have more weights than the law can update in a tick."""
    network = ResNet(
        inputs,
        3,
        shape.blocks,
        shape.layers,
        shape.neurons,
        shape.inner,
        shape.outer,
        shape.shortcut,
    )
    if shape.enabled and network.size > most_weights:
        raise SettingError(
            f"network.blocks, network.layers and network.neurons give {network.size} weights, "
            f"too many to fly: this law takes at most {most_weights}"
        )
    return network
