"""Muon against PyTorch's own, and in the trainer."""

import pytest
import torch
from toys import seeded, small_net

from advrepro.runs.saved_state import SavedState
from advrepro.training.muon import Muon, orthogonalised
from advrepro.training.settings import MuonSettings, Recipe
from advrepro.training.trainer import Trainer


@pytest.mark.parametrize("shape", [(8, 40), (40, 8), (1, 5)])
def test_a_matrix_keeps_its_singular_vectors_and_gets_values_near_one(shape):
    matrix = seeded(lambda: torch.randn(shape, dtype=torch.float64))
    left, _, right = torch.linalg.svd(matrix, full_matrices=False)
    values = left.T @ orthogonalised(matrix) @ right.T
    torch.testing.assert_close(values, values.diag().diag())
    assert 0.6 < values.diag().min() <= values.diag().max() < 1.25


def test_its_steps_are_those_of_pytorchs_muon_on_the_flattened_filters():
    start = seeded(lambda: torch.randn(8, 4, 3, 3))
    ours, theirs = start.clone().requires_grad_(), start.flatten(1).clone().requires_grad_()
    muon = Muon([ours], MuonSettings(rate=0.2, momentum=0.9, weight_decay=0.3))
    peer = torch.optim.Muon([theirs], lr=0.1, momentum=0.9, weight_decay=0.3)
    for seed in range(5):
        ours.grad = seeded(lambda: torch.randn_like(start), seed)
        theirs.grad = ours.grad.flatten(1).clone()
        muon.step(level=torch.tensor(0.5))
        peer.step()
    moved = (theirs - start.flatten(1)).norm()
    assert (ours.flatten(1) - theirs).norm() < 0.02 * moved  # PyTorch's iterates in bfloat16


def trainer():
    recipe = Recipe(optimiser="sgd", epochs=9, batch_size=8, rate=0.01, muon={"rate": 0.05})
    images = seeded(lambda: torch.randint(256, (20, 3, 8, 8), dtype=torch.uint8))
    return Trainer(small_net(dtype=torch.float32), images, torch.arange(20) % 10, recipe)


def test_it_takes_the_hidden_filters_from_the_optimiser_and_resumes_bit_for_bit(tmp_path):
    unbroken, saved = trainer(), SavedState(tmp_path / "state", "tag", save_seconds=0)
    hidden = unbroken.model[3].weight
    assert [x is hidden for x in unbroken.optimiser.muon.filters] == [True]
    assert not any(x is hidden for x in unbroken.optimiser.weights)
    before = hidden.clone()
    unbroken.epoch()
    assert not torch.equal(hidden, before)
    saved.keep(unbroken.state())
    losses = [unbroken.epoch() for _ in range(2)]
    resumed = trainer()
    resumed.restore(saved.load())
    assert [resumed.epoch() for _ in range(2)] == losses
