"""MI-FGSM (Dong et al., 2018): sign ascent along a momentum, within an L-infinity ball."""

import torch
from torch.nn.functional import cross_entropy, normalize


def mi_fgsm(model, images, labels, radius, steps=10, decay=1.0):
    adversarial, momentum = images.clone(), torch.zeros_like(images)
    for _ in range(steps):
        adversarial.requires_grad_()
        loss = cross_entropy(model(adversarial), labels, reduction="sum")
        (gradient,) = torch.autograd.grad(loss, adversarial)
        momentum = decay * momentum + normalize(gradient, p=1, dim=(1, 2, 3))
        adversarial = adversarial.detach() + radius / steps * momentum.sign()
        adversarial = adversarial.clamp(images - radius, images + radius).clamp(0, 1)
    return adversarial
