"""The runs that any experiment has: a training, and evaluations of its network."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, ClassVar

from pydantic import Field

from advrepro.attacks.settings import IMPLEMENTATIONS, AttackSettings, PGDSettings
from advrepro.config.experiment import Sample
from advrepro.core.checksums import digest, remembered_checksum
from advrepro.core.code_hash import code_hash
from advrepro.core.fields import Device, Precision, Settings
from advrepro.data.extent import Extent
from advrepro.data.record import DataRecord
from advrepro.data.settings import DataSettings
from advrepro.data.sources import SOURCES
from advrepro.models.settings import Network
from advrepro.runs.run import NEUTRAL, Run
from advrepro.runs.work import USUAL_GRADIENTS, WEIGHT_STEP, Work, attack_work
from advrepro.training.settings import Check, Recipe, Threat

Code = tuple[tuple[str, ...], tuple[str, ...]]
WITH_PICTURES = Run.FILES | {"pictures": "runs/{name}.npz"}


class Compute(Settings):
    device: Device = "auto"
    precision: Precision = "auto"
    compile: bool = False  # for attacks on a GPU
    bfloat16: bool = False  # lets `auto` mean that, for attacks on a CPU


class OnNetwork(Run):
    network: Network
    seed: int
    compute: Compute
    experiment: str = Field(default="", exclude=True)  # whose prepared images it reads

    def work(self, images: Extent) -> Work:
        return Work()


def _training_files(ending: str) -> dict[str, str]:
    files = {"rows": f"runs/{{name}}/{ending}.csv", "record": f"runs/{{name}}/{ending}.json"}
    return files | {"weights": "weights/{name}.safetensors"}


class Victim(OnNetwork):
    """Train a network on clean images, or take it as it is."""

    RULE, JOB, MINUTES = "victim", "train", 60
    FILES = _training_files("victim")
    IDLE: ClassVar[set[str]] = {"compute", "probe", "data"}

    data: DataSettings | None = None  # which format 1 did not record
    recipe: Recipe | None = None
    threat: Threat | None = None
    probe: Check | None = None  # it only watches

    @property
    def trains(self) -> bool:
        return self.threat is not None or self.network.trains

    def recorded(self) -> dict[str, Any]:
        return super().recorded() | {"data": self.data and self.data.meaning()}

    def meaning(self) -> dict[str, Any]:
        settings = super().meaning()
        network = settings["network"] | {"train": self.trains}
        network |= {"weights": "a file"} if self.network.weights_file else {}
        recipe = settings["recipe"] if self.trains else None
        return settings | {"network": network, "recipe": recipe}

    def fingerprints(self) -> dict[str, str]:
        file = self.network.weights_file
        return super().fingerprints() | ({"weights": remembered_checksum(file)} if file else {})

    def code(self) -> Code:
        chooses = self.recipe and self.recipe.best_epoch_on
        unused = [] if chooses else ["training.probe.accuracies", "training.best_epoch.BestEpoch"]
        if self.threat is None:
            unused.append("training.adversary.perturb")
        if not (self.threat and self.threat.method.is_coded):
            unused.append("training.coded_method.CodedTrainer")
        if self.network.is_shipped:
            unused += ["models.own.own_model", "models.own.Fitted", "models.trial.try_out"]
        roots = preparing_code(self.data) if self.data else ()
        if self.threat and self.threat.method.kind:
            roots += (self.threat.method.baseline.code,)
        return roots, tuple(f"advrepro.{name}" for name in unused)

    def work(self, images: Extent) -> Work:
        if not (self.trains and self.recipe):
            return Work()
        method = self.threat and self.threat.method
        each = method.replays * (WEIGHT_STEP + method.attack_passes) if method else WEIGHT_STEP
        epoch = Work.of(images.train, each, self.recipe.batch_size)
        if self.probe:
            epoch += Work.of(images.sample(self.probe.images), self.probe.steps)
        return epoch * self.recipe.epochs

    def evaluated(self, location: str, seed: int, compile: bool = False) -> dict[str, Any]:
        """The fields of an evaluation of this network."""
        compute = self.compute.model_copy(update={"compile": compile})
        known = {"network": self.network, "experiment": self.experiment, "training": self}
        return known | {"location": location, "seed": seed, "compute": compute}


class AdversarialTraining(Victim):
    RULE, MINUTES = "adversarial_training", 90
    FILES = _training_files("training")


class Evaluation(OnNetwork):
    IDLE: ClassVar[set[str]] = {"compute", "network"}  # the network counts through `made_from`

    training: Victim | None = Field(default=None, exclude=True)

    @property
    def trainings(self) -> list[Victim]:
        """Those whose weights it reads."""
        return [self.training] if self.training else []

    def attacks(self) -> Iterable[AttackSettings]:
        return ()

    def code(self) -> Code:
        return tuple(sorted({IMPLEMENTATIONS[attack.kind] for attack in self.attacks()})), ()


class Attack(Evaluation):
    RULE, JOB = "attack", "attack"
    FILES = WITH_PICTURES

    attack: AttackSettings
    sample: Sample

    @property
    def export_name(self) -> str:
        """Of the folder under export/ that its images are written to."""
        return "/".join(self.name.rsplit("/attacks/", 1))

    def attacks(self) -> Iterable[AttackSettings]:
        return [self.attack]

    def work(self, images: Extent) -> Work:
        return attack_work(self.attack, images.sample(self.sample.images, self.sample.split))

    def expected_rows(self, data: DataRecord) -> int:
        whole = data.test_images if self.sample.split == "test" else data.train_images
        return min(self.sample.images or whole, whole)


class Judge(Settings):
    """A network that is shown another's adversarial images. Its paths are under the results."""

    network: Network
    weights: str
    record: str


def judge_name(folder: str, method: str) -> str:
    """A network's key, its training method's, or both."""
    return "/".join(filter(None, [folder.partition("/")[2], method]))


class Transfer(Attack):
    RULE, JOB = "transfer", "transfer"
    FILES = Run.FILES

    judges: dict[str, Judge]  # by `judge_name`
    judged: tuple[Victim, ...] = Field(default=(), exclude=True)  # the trainings behind them

    @property
    def trainings(self) -> list[Victim]:
        return [*super().trainings, *self.judged]

    def meaning(self) -> dict[str, Any]:
        return super().meaning() | {"judges": list(self.judges)}


class OnTestImages(Evaluation):
    count: int | None

    def expected_rows(self, data: DataRecord) -> int:
        return min(self.count or data.test_images, data.test_images)


class Robustness(OnTestImages):
    RULE, JOB = "robustness", "robustness"

    attack: PGDSettings

    def work(self, images: Extent) -> Work:
        count = images.sample(self.count)
        masking = Work.of(min(count, 100), 50)
        return attack_work(self.attack, count) + Work.of(count, USUAL_GRADIENTS["sieve"]) + masking


class AutoAttack(OnTestImages):
    RULE, JOB, MINUTES = "autoattack_suite", "autoattack", 60

    radius: float

    def work(self, images: Extent) -> Work:
        return Work.of(images.sample(self.count), USUAL_GRADIENTS["autoattack"])


def preparing_code(data: DataSettings) -> tuple[str, ...]:
    return "advrepro.data.prepare.prepare", SOURCES[data.source].loader


def seal_of(images: Path, data: DataSettings) -> tuple[Path, str]:
    """The file beside prepared images, and its text if they are whole and of these settings."""
    code = code_hash(*preparing_code(data), neutral=NEUTRAL)
    facts = [data.meaning(), data.complete, data.folder_title, code, remembered_checksum(images)]
    return images.with_suffix(".seal"), digest(facts)
