import json
from pathlib import Path

import numpy as np
import pytest

from resnet_adaptive_ctrl import ResNet

VECTORS = json.loads((Path(__file__).parents[1] / "data/resnet_vectors.json").read_text())
ACTIVATIONS = {
    "identity": lambda x: x,
    "tanh": np.tanh,
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "swish": lambda x: x / (1 + np.exp(-x)),
}


def random_network(seed):
    rng = np.random.default_rng(seed)
    counts = [int(n) for n in rng.integers([1, 1, 0, 1, 1], [7, 6, 4, 4, 7])]
    net = ResNet(*counts, *(str(name) for name in rng.choice(list(ACTIVATIONS), 3)))
    return net, rng.normal(size=net.inputs), 0.5 * rng.normal(size=net.size)


def by_the_paper(shape, x, theta):
    """Equations (1) and (2) in plain NumPy."""
    kappa, left = x, list(theta)
    for block in range(shape["blocks"] + 1):
        signal = ACTIVATIONS[shape["shortcut"]](kappa) if block else kappa
        for layer in range(shape["layers"] + 1):
            if layer:
                signal = ACTIVATIONS[shape["outer" if layer == shape["layers"] else "inner"]](
                    signal
                )
            width = shape["outputs" if layer == shape["layers"] else "neurons"]
            count = (len(signal) + 1) * width
            matrix, left = np.reshape(left[:count], (-1, width), order="F"), left[count:]
            signal = matrix.T @ np.append(signal, 1.0)
        kappa = kappa + signal if block else signal
    return kappa


@pytest.mark.parametrize("case", VECTORS)
def test_output_and_jacobian_match_the_authors(case):
    net = ResNet(**case["shape"])
    np.testing.assert_allclose(net.forward(case["x"], case["theta"]), case["y"], 0, 1e-9)
    np.testing.assert_allclose(net.jacobian(case["x"], case["theta"]), case["jacobian"], 0, 1e-9)


@pytest.mark.parametrize("seed", range(25))
def test_any_shape_follows_the_equations_and_finite_differences(seed):
    net, x, theta = random_network(seed)
    np.testing.assert_allclose(net.forward(x, theta), by_the_paper(net.shape, x, theta), 0, 1e-11)
    nudges = 1e-6 * np.eye(net.size)
    slopes = [(net.forward(x, theta + h) - net.forward(x, theta - h)) / 2e-6 for h in nudges]
    np.testing.assert_allclose(net.jacobian(x, theta), np.transpose(slopes), 1e-6, 1e-7)


@pytest.mark.parametrize(
    ("shape", "in_the_table", "as_flown"),
    [((4, 2, 2), 226, 133), ((0, 32, 2), 254, 221), ((0, 1, 8), 254, 131)],
)
def test_parameter_counts_are_those_of_table_one(shape, in_the_table, as_flown):
    assert ResNet(24, 6, *shape).size == in_the_table
    assert ResNet(12, 3, *shape).size == as_flown


def test_huge_inputs_do_not_overflow():
    net = ResNet(2, 2, 1, 2, 3, "swish", "sigmoid", "swish")
    assert np.isfinite(net.jacobian([1e9, -1e9], net.random_weights(0))).all()


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda: ResNet(0, 1, 0, 1, 1), "inputs"),
        (lambda: ResNet(1, 1, -1, 1, 1), "blocks"),
        (lambda: ResNet(1, 1, 0, 1.5, 1), "layers"),
        (lambda: ResNet(1, 1, 0, 1, 1, outer="relu"), "outer"),
        (lambda: ResNet(1, 1, 0, 1, 1).forward([1, 2], np.zeros(4)), "x must hold 1"),
        (lambda: ResNet(1, 1, 0, 1, 1).jacobian([1], np.zeros(3)), "theta must hold 4"),
    ],
)
def test_bad_arguments_are_named(call, named):
    with pytest.raises(ValueError, match=named):
        call()
