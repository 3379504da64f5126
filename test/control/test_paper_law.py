import numpy as np
import pytest

from resnet_adaptive_ctrl import Reference, ResNet, State, load_controller
from resnet_adaptive_ctrl.control.paper import PaperLaw

TABLE_ONE = {
    "paper_resnet": ((4, 2, 2), 0.025, 1.0),
    "paper_dnn": ((0, 32, 2), 0.1, 8.0),
    "paper_snn": ((0, 1, 8), 0.05, 4.0),
}


@pytest.mark.parametrize("preset", TABLE_ONE)
def test_a_preset_steps_by_equations_11_and_13(preset):
    shape, gamma, bound = TABLE_ONE[preset]
    net, controller = ResNet(12, 3, *shape), load_controller(preset)
    assert controller.weight_bound == bound
    assert 0 < controller.weight_norm <= 0.6 * bound
    for kappa in np.random.default_rng(0).uniform(-0.5, 0.5, (20, 12)):
        q, q_dot, q_d, q_d_dot = kappa.reshape(4, 3)
        theta, e = controller.weights, q_d - q
        r = q_d_dot - q_dot + 0.77 * e
        ignored = np.ones(3)
        command = controller.step(State(q, q_dot), Reference(q_d, q_d_dot, ignored), 0.02)
        wanted = (1 - 0.77**2) * e + (0.77 + 0.66) * r + net.forward(kappa, theta)
        np.testing.assert_allclose(command, wanted, 0, 1e-12)
        rate = gamma * (net.jacobian(kappa, theta).T @ r - 1e-6 * theta)
        np.testing.assert_allclose(controller.weights, theta + 0.02 * rate, 0, 1e-14)


def test_without_a_network_it_is_a_pd():
    controller = load_controller("paper_pd")
    command = controller.step(State([0, 0, 0], [0, 0, 0]), Reference([1, 0, 0], [0, 1, 0]), 0.02)
    np.testing.assert_allclose(command, [1.5082, 1.43, 0])
    assert controller.weights.size == 0


@pytest.mark.parametrize("preset", TABLE_ONE)
def test_the_bound_holds_after_every_step(preset):
    controller, rng = load_controller(preset), np.random.default_rng(1)
    norms = []
    for _ in range(300):
        state = State(rng.normal(-50, 30, 3), rng.normal(0, 20, 3))
        controller.step(state, Reference([0, 0, 0], [0, 0, 0]), rng.uniform(0.001, 1.0))
        norms.append(np.linalg.norm(controller.weights))
    assert 0.95 * controller.weight_bound < max(norms) <= controller.weight_bound


def test_a_matrix_gain_scales_the_update_and_keeps_the_bound():
    net, rng = ResNet(8, 2, 1, 1, 3), np.random.default_rng(2)
    root = rng.normal(size=(net.size, net.size))
    gamma = root @ root.T / net.size + 0.1 * np.eye(net.size)
    law = PaperLaw(net, k1=1.0, k3=0.3, gamma=gamma, bound=2.0)
    theta, kappa = law.weights.copy(), np.array([0, 0, 0, 0, 1.0, 2.0, 0, 0])
    law.step(*kappa.reshape(4, 2), 0.01)
    rate = gamma @ (net.jacobian(kappa, theta).T @ [1.0, 2.0] - 0.3 * theta)
    np.testing.assert_allclose(law.weights, theta + 0.01 * rate, 0, 1e-14)
    for _ in range(200):
        law.step(*(10 * kappa).reshape(4, 2), 0.5)
        assert np.linalg.norm(law.weights) <= 2.0


def errors_on_plant_3(network):
    """Two coordinates, three inputs, a g that varies with state and time."""
    law = PaperLaw(network, k1=2.0, k2=2.0, k3=1e-3, gamma=5.0, bound=10.0)
    q, q_dot, dt, errors = np.array([2.0, -1.5]), np.zeros(2), 0.01, []
    for t in np.arange(0, 25, dt):
        q_d, q_d_dot = np.array([np.sin(t), np.cos(t)]), np.array([np.cos(t), -np.sin(t)])
        g = np.array([[2 + np.sin(t), 0.5, np.cos(q[0])], [0.3 * np.cos(t), 1.5, np.tanh(q[1])]])
        f = np.array([1 + np.sin(q[1]) - 0.5 * q_dot[0], -2 + q[0] * q_dot[1]])
        u = law.step(q, q_dot, q_d, q_d_dot, dt, g)
        errors.append(np.linalg.norm(q_d - q))
        q_dot = q_dot + dt * (f + g @ u + 0.02 * np.sin(3 * t))
        q = q + dt * q_dot
    return np.array(errors)


def test_on_the_papers_plant_the_error_converges_and_the_network_lowers_it():
    with_network, without = errors_on_plant_3(ResNet(8, 2, 2, 1, 6)), errors_on_plant_3(None)
    assert with_network[-600:].max() < 0.04 * with_network[0]
    assert with_network[-600:].mean() < 0.2 * without[-600:].mean()


def test_a_g_without_full_row_rank_is_refused_and_nothing_changes():
    law = PaperLaw(ResNet(8, 2, 0, 1, 2))
    before = law.weights.copy()
    with pytest.raises(ValueError, match="full row rank"):
        law.step([1, 0], [0, 0], [0, 0], [0, 0], 0.02, [[1, 2, 3], [2, 4, 6]])
    assert (law.weights == before).all()


@pytest.mark.parametrize("gamma", [0.0, -1.0, np.nan, np.eye(3), -np.eye(24)])
def test_a_gain_that_is_not_positive_definite_is_refused(gamma):
    with pytest.raises(ValueError, match="gamma"):
        PaperLaw(ResNet(8, 2, 0, 1, 2), gamma=gamma)
