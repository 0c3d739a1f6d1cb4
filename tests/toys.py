"""Small seeded models and inputs that several test files use."""

import torch
from torch import nn

from advrepro.attacks import CW, DDN, FMN, FOGDM, GSDM, MIFGSM, PGD, DeepFool, Descent
from advrepro.models.checks import FirstPass

ATTACKS = {
    "cw": CW(steps=30),
    "fogdm": FOGDM(steps=30),
    "gsdm": GSDM(steps=30),
    "deepfool": DeepFool(),
    "pgd": PGD(radius=0.05, step_size=0.0125, steps=10, restarts=3),
    "pgd_first": PGD(radius=0.05, step_size=0.0125, steps=10, restarts=3, keep="first"),
    "pgd_wong": PGD(radius=0.05, step_size=0.0125, steps=10, restarts=3, keep="highest_loss"),
    "pgd_last": PGD(radius=0.05, step_size=0.0125, steps=10, keep="last"),
    "cw_searching": CW(steps=8, searches=3, anneal=True),
    "momentum": Descent(steps=20, momentum=0.5),
    "ddn": DDN(steps=20),
    "fmn": FMN(steps=20),
    "mifgsm": MIFGSM(radius=0.05, step_size=0.0125),
    "pgd_l2": PGD(radius=0.4, norm="l2", steps=10, restarts=2, loss="margin"),
    "pgd_targeted": PGD(radius=0.1, steps=10, target="random"),
    "cw_as_coded": CW(steps=30, rate=0.3, start="grey", keep="last", abort_every=3),
}


def seeded(make, seed=0):
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        return make()


def small_net(classes=10, seed=0, dtype=torch.float64):
    """A network with batch norm and dropout, whose statistics are those of random images."""

    def make():
        model = nn.Sequential(
            nn.Conv2d(3, 6, 3, padding=1),
            nn.BatchNorm2d(6, momentum=None),
            nn.ReLU(),
            nn.Conv2d(6, 8, 3, stride=2),
            nn.BatchNorm2d(8, momentum=None),
            nn.ReLU(),
            nn.Flatten(),
            nn.Dropout(0.3),
            nn.Linear(72, classes),
        )
        model(torch.rand(64, 3, 8, 8))
        with torch.no_grad():
            model[-1].weight *= 8
        return model.to(dtype).eval()

    return seeded(make, seed)


def inputs_for(model, count=24, seed=1, dtype=torch.float64, shape=(3, 8, 8), low=0.0):
    """Random images in [low, 1 - low], labelled as the model sees them."""
    images = seeded(lambda: low + (1 - 2 * low) * torch.rand(count, *shape, dtype=dtype), seed)
    with torch.no_grad():
        return images, model(images).argmax(1)


def tried(model, images):
    return FirstPass(model, images[:1], torch.zeros(1, dtype=torch.int64))


def l2(outcome, images):
    return (outcome.adversarial - images).flatten(1).norm(dim=1)


class Then(nn.Module):
    """A model with a function before it and one after it."""

    def __init__(self, model, before=lambda x: x, after=lambda z: z):
        super().__init__()
        self.model, self.before, self.after = model, before, after

    def forward(self, images):
        return self.after(self.model(self.before(images)))
