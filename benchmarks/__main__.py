"""Race advrepro against its peers on this machine's GPU, or else its CPU. Prints Markdown."""

import argparse
from functools import cache, partial
from itertools import product
from pathlib import Path

import timm
import torch
import yaml
from torch import Tensor, nn

from advrepro import load_model
from advrepro.attacks import CW, DDN, FGSM, FMN, FOGDM, GSDM, MIFGSM, PGD, DeepFool, Sieve
from advrepro.attacks.settings import AttackSettings
from advrepro.config.load import load
from advrepro.config.schema import Config
from advrepro.core.hardware import has_bfloat16, pick_device
from advrepro.data.prepare import prepare
from advrepro.data.settings import DataSettings
from advrepro.models.build import standardised
from advrepro.models.settings import Standardisation
from advrepro.runs.job import describe_environment
from advrepro.training.settings import Threat
from benchmarks import checkpoints, operators, suite, training
from benchmarks.attacks import Case, our_lap, peer_entrants
from benchmarks.measure import race

DEVICE = pick_device("auto")
GPU = DEVICE.type == "cuda"
IMAGENET = Standardisation(mean=(0.485, 0.456, 0.406), std=(0.229, 0.224, 0.225))
PET_CLASSES = slice(151, 186)  # 35 of ImageNet's dog breeds, for a head the size of Table 1's
SIZES = {"resnet34.a1_in1k": 96, "mobilenetv3_large_100.ra_in1k": 128}
SIZES["vit_tiny_patch16_224.augreg_in21k_ft_in1k"] = 224


def paper_config() -> Config:
    settings = yaml.safe_load((Path(__file__).parents[1] / "config.yaml").read_bytes())
    return load(settings | {"scale": "paper"})


@cache
def images_of(data_dir: Path, source: str, size: int | None = None) -> tuple[Tensor, ...]:
    """Training pixels and labels, then test pixels and labels, on the device."""
    splits = prepare(DataSettings(source=source, size=size, complete=False), data_dir)[:2]
    return tuple(torch.from_numpy(x).to(DEVICE) for s in splits for x in (s.images, s.labels))


def labelled_case(model: nn.Module, data_dir: Path, source: str, count: int) -> Case:
    pixels, labels = images_of(data_dir, source)[2:]
    model = model.requires_grad_(False).to(DEVICE)
    return Case(model, pixels[:count] / 255, labels[:count], (count,) if GPU else (125, 250, 1000))


def pets_case(data_dir: Path, architecture: str, size: int, count: int) -> Case:
    """One of timm's ImageNet networks on pet photographs, each labelled as it sees them."""
    network = timm.create_model(architecture, pretrained=True)
    head = {name: x[PET_CLASSES] for name, x in network.get_classifier().state_dict().items()}
    network.reset_classifier(35)
    network.get_classifier().load_state_dict(head)
    model = standardised(network, IMAGENET).eval().requires_grad_(False).to(DEVICE)
    pixels = images_of(data_dir, "pets", size)[0]
    images = pixels[torch.linspace(0, len(pixels) - 1, count).long()] / 255
    sizes = (count,) if GPU else tuple({min(count, size) for size in (4, 16)})
    return Case(model, images, model(images).argmax(1), sizes)


def attack_race(title: str, case: Case, attack: AttackSettings, rounds: int) -> None:
    ours = {"advrepro": partial(our_lap, case, attack)}
    if (
        (len(case.images) > 1 and attack.kind != "fgsm")
        and has_bfloat16(DEVICE)
        and hasattr(attack, "takes_rough_gradients")
    ):
        ours["advrepro, float32"] = partial(our_lap, case, attack, precision="float32")
    if attack.kind == "cw":  # the first paper's attacks should cost no more per step
        for other in (FOGDM(c=attack.c, steps=attack.steps), GSDM(c=attack.c, steps=attack.steps)):
            name = f"advrepro's {type(other).__name__}"
            ours[name] = partial(our_lap, case, other)
    peers = peer_entrants(case, attack, trial_steps=1 if attack.kind == "deepfool" else 3)
    required = attack.steps if attack.kind == "cw" else 0  # torchattacks' abort cannot be disabled
    race(f"{title}, {len(case.images):,} images", ours, peers, DEVICE, rounds, required)


def brief(data_dir: Path, rounds: int) -> None:
    """Calls so small that set-up would show."""
    for (name, size), count in product(SIZES.items(), (1, 16)):
        case = pets_case(data_dir, name, size, count)
        attack_race(f"FGSM on {name} at {size} px", case, FGSM(radius=2 / 255), 2 * rounds)
        attack_race(f"PGD-10 on {name} at {size} px", case, PGD(radius=2 / 255, steps=10), rounds)


def robust(data_dir: Path, rounds: int) -> None:
    model = checkpoints.robust_cifar10(data_dir)
    case = labelled_case(model, data_dir, "cifar10", 10_000 if GPU else 1000)
    for radius in (2, 3):
        attack = PGD(radius=radius / 255, steps=50, restarts=10, keep="first")
        attack_race(f"PGD-50-10 on a robust CIFAR-10 network at {radius}/255", case, attack, rounds)


def others(data_dir: Path, rounds: int) -> None:
    case = labelled_case(checkpoints.resnet2b(data_dir), data_dir, "cifar10", 500)
    attacks = {"DDN-50": DDN(steps=50), "FMN-50": FMN(steps=50)}
    attacks |= {"MI-FGSM-20": MIFGSM(radius=2 / 255, steps=20)}
    attacks |= {"L2 PGD-20": PGD(radius=0.25, norm="l2", steps=20)}
    for title, attack in attacks.items():
        attack_race(f"{title} on resnet2b", case, attack, rounds)


def deepfool(data_dir: Path, rounds: int) -> None:
    name, size, count = ("resnet50.tv_in1k", 299, 128) if GPU else ("resnet34.a1_in1k", 96, 16)
    case = pets_case(data_dir, name, size, count)
    attack_race(f"DeepFool on {name} at {size} px, 35 classes", case, DeepFool(), rounds)


def lenet(data_dir: Path, rounds: int) -> None:
    case = labelled_case(checkpoints.tutorial_lenet(data_dir), data_dir, "mnist", 1000)
    pgd = PGD(radius=48 / 255, step_size=0.02, steps=40, keep="last")
    attack_race("PGD-40 on LeNet", case, pgd, rounds)
    attack_race("CW-100 on LeNet", case, CW(c=10, rate=0.1, steps=100, shrink=1e-6), rounds)


def resnet50(data_dir: Path, rounds: int) -> None:
    case = pets_case(data_dir, "resnet50.tv_in1k", 299, 64 if GPU else 8)
    pgd = PGD(radius=2 / 255, step_size=0.5 / 255, steps=10, keep="last")
    attack_race("PGD-10 on resnet50 at 299 px", case, pgd, rounds)
    cw = CW(c=1, rate=0.01, steps=10, shrink=1e-6)
    attack_race("CW-10 on resnet50 at 299 px", case, cw, rounds)


def sieve(data_dir: Path, rounds: int) -> None:
    for name, (network, source, radius, count) in suite.CHECKPOINTS.items():
        case = labelled_case(network(data_dir), data_dir, source, count)
        suite.sieve_race(name, case, Sieve(radius=radius), rounds)


def on_trained(data_dir: Path, rounds: int, weights: Path, races: list[str]) -> None:
    model = load_model(weights)
    if "robust" in races:
        case = labelled_case(model, data_dir, "cifar10", 1000)
        attack_race(f"PGD-10 on {weights.name}", case, PGD(radius=8 / 255, steps=10), rounds)
    if "sieve" in races:
        case = labelled_case(model, data_dir, "cifar10", 1000 if GPU else 200)
        suite.sieve_race(weights.name, case, Sieve(radius=8 / 255), rounds)


def steps(data_dir: Path, rounds: int) -> None:
    case = labelled_case(checkpoints.resnet2b(data_dir), data_dir, "cifar10", 16)
    operators.print_counts(case)


def train(data_dir: Path, rounds: int) -> None:
    config = paper_config()
    cifar = config.experiment("cifar10")
    cifar = cifar.changed({"recipe": {"bfloat16": not GPU and has_bfloat16(DEVICE)}})
    pixels, labels = (x[: 6400 if GPU else 128] for x in images_of(data_dir, "cifar10")[:2])
    for name in ("fgsm", "n_fgsm", "mirp", "pgd", "atta", "fgsm_mep", "nuat"):
        threat = Threat(method=config.methods[name], radius=cifar.radius)
        title = f"{threat.method.title} training of PreActResNet-18, {len(labels):,} images"
        race(title, *training.entrants(cifar, threat, pixels, labels), DEVICE, rounds)


RACES = {
    x.__name__: x for x in (brief, robust, others, deepfool, lenet, resnet50, steps, sieve, train)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=RACES, default=list(RACES))
    parser.add_argument("--data-dir", type=Path, default=Path("data"))
    parser.add_argument("--rounds", type=int, default=2)
    usage = "run `robust` and `sieve` at 8/255, on these CIFAR-10 weights that the pipeline trained"
    parser.add_argument("--trained", type=Path, nargs="+", default=[], help=usage)
    options = parser.parse_args()
    torch.set_float32_matmul_precision("high" if GPU else "highest")  # TF32, for the peers
    environment = describe_environment(DEVICE, torch.float32)
    print(f"## {environment.hardware}; torch {torch.__version__}")
    for file in options.trained:
        on_trained(options.data_dir, options.rounds, file, options.only)
    for chosen in () if options.trained else options.only:
        RACES[chosen](options.data_dir, options.rounds)
