"""Two training methods: one that carries state between batches, and one with its own loss."""

import torch
from torch.nn.functional import cross_entropy, kl_div


def project(adversarial, images, radius):
    return adversarial.detach().clamp(images - radius, images + radius).clamp(0, 1)


class WarmFGSM:
    """One sign step, from a share of the last batch's perturbation."""

    def __init__(self, keep=0.5):
        self.keep, self.delta = keep, None

    def __call__(self, model, images, labels, radius):
        if self.delta is None or self.delta.shape != images.shape:
            self.delta = torch.empty_like(images).uniform_(-radius, radius)
        start = project(images + self.keep * self.delta, images, radius).requires_grad_()
        (gradient,) = torch.autograd.grad(cross_entropy(model(start), labels), start)
        adversarial = project(start + radius * gradient.sign(), images, radius)
        self.delta = adversarial - images
        return adversarial


def trades(model, images, labels, radius, steps=10, beta=6.0):
    """TRADES (Zhang et al., 2019)."""

    def divergence(logits, clean):
        return kl_div(logits.log_softmax(1), clean.softmax(1), reduction="batchmean")

    model.eval()
    clean = model(images).detach()
    adversarial = project(images + 0.001 * torch.randn_like(images), images, radius)
    for _ in range(steps):
        adversarial.requires_grad_()
        (gradient,) = torch.autograd.grad(divergence(model(adversarial), clean), adversarial)
        adversarial = project(adversarial + radius / 4 * gradient.sign(), images, radius)
    model.train()
    clean = model(images)
    return adversarial, cross_entropy(clean, labels) + beta * divergence(model(adversarial), clean)
