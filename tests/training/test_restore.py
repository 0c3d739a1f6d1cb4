"""A trainer that is given another's state goes on exactly as that one does."""

import pytest
import torch
from torch.utils._pytree import tree_leaves
from toys import seeded, small_net

from advrepro.runs.saved_state import SavedState
from advrepro.training.settings import Method, Recipe, Threat
from advrepro.training.trainer import Trainer

METHODS = {
    "clean": None,
    "mirp": Method(steps=2, step=1.25, decay=0.9, start="carried", carry_momentum=True),
    "fgsm": Method(steps=1, step=1.25, start="uniform"),
}


def trainer_for(optimiser, method, half=False):
    recipe = Recipe(
        optimiser=optimiser, epochs=3, batch_size=8, rate=0.01, peak_at=0.5, augment=True
    )
    images = seeded(lambda: torch.randint(256, (20, 3, 8, 8), dtype=torch.uint8))
    threat = METHODS[method] and Threat(method=METHODS[method], radius=0.03)
    model = small_net(dtype=torch.float32)  # with dropout and batch norm
    return Trainer(model, images, torch.arange(20) % 10, recipe, threat, half=half)


@pytest.fixture
def saved(tmp_path):
    return SavedState(tmp_path / "state", "tag", save_seconds=0)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("optimiser", ["sgd", "adam"])
def test_a_restored_trainer_ends_with_the_same_bits(saved, optimiser, method):
    unbroken = trainer_for(optimiser, method)
    unbroken.epoch()
    saved.keep(unbroken.state())
    losses = [unbroken.epoch() for _ in range(2)]

    resumed = trainer_for(optimiser, method)
    resumed.restore(saved.load())
    assert [resumed.epoch() for _ in range(2)] == losses
    torch.testing.assert_close(
        resumed.model.state_dict(), unbroken.model.state_dict(), rtol=0, atol=0
    )


@pytest.mark.parametrize("optimiser", ["sgd", "adam"])
def test_restoring_moves_no_tensor_that_a_cuda_graph_would_hold(saved, optimiser):
    trainer = trainer_for(optimiser, "mirp", half=True)
    scaler = trainer.optimiser.scaler

    def addresses():
        state = trainer.state()
        rates = [group["lr"] for group in trainer.optimiser.inner.param_groups]
        held = [state["model"], state["optimiser"]["moments"], state["carry"], rates]
        return [x.data_ptr() for x in tree_leaves([held, scaler._scale, scaler._growth_tracker])]

    trainer.epoch()
    saved.keep(trainer.state())
    scaling = scaler.state_dict()
    trainer.epoch()
    before = addresses()
    assert scaler.state_dict() != scaling
    trainer.restore(saved.load())
    assert addresses() == before
    assert scaler.state_dict() == scaling
