"""The runs of one experiment of the config."""

from collections.abc import Iterator
from pathlib import Path

from advrepro.attacks.settings import AttackSettings
from advrepro.config.schema import PAPERS_EXPERIMENTS, Config, dataset_of
from advrepro.data.checkpoints import checkpoint_path
from advrepro.runs import layout
from advrepro.runs.kinds import (
    AdversarialTraining,
    Attack,
    Compute,
    Evaluation,
    Judge,
    OnNetwork,
    Robustness,
    Transfer,
    Victim,
    judge_name,
)
from advrepro.runs.run import Run
from advrepro.training.settings import Threat


def victim(config: Config, name: str, network: str = "") -> Victim:
    """`network` is a key of the experiment's `networks`, if it has several."""
    experiment, own = config.experiment(name), dataset_of(name) not in PAPERS_EXPERIMENTS
    return Victim(
        location=layout.VICTIM.format(experiment=folder_of(name, network)),
        experiment=name,
        data=experiment.data,
        network=experiment.each_network[network],
        recipe=experiment.recipe,
        seed=config.victim_seed(name),
        compute=Compute(device=config.device, precision=config.precision, bfloat16=own),
    )


def training(
    config: Config, name: str, method: str, seed: int, network: str = ""
) -> AdversarialTraining:
    location = layout.TRAINING.format(experiment=folder_of(name, network), method=method, seed=seed)
    experiment, chosen = config.experiment(name), config.methods[method]
    assert experiment.recipe
    threat = Threat(
        method=chosen.model_copy(update={"recipe": {}}),  # which counts in the run's own
        radius=config.radius_of(name, method),
        norm=experiment.norm,
    )
    own = {"location": location, "seed": seed, "threat": threat, "probe": experiment.probe}
    own["recipe"] = chosen.fitted(experiment.recipe)
    return AdversarialTraining(**dict(victim(config, name, network)) | own)


def beside(trained: Victim, ending: str) -> str:
    """The location of another run in a training's folder."""
    return f"{trained.location.rpartition('/')[0]}/{ending}"


def robustness(config: Config, trained: AdversarialTraining) -> Robustness:
    experiment = config.experiment(trained.experiment)
    assert experiment.evaluation and trained.threat
    return Robustness(
        **trained.evaluated(beside(trained, "robustness"), config.seed, experiment.compile),
        attack=experiment.evaluation.attack(trained.threat.radius, trained.threat.norm),
        count=experiment.evaluation.images,
    )


def runs_of(config: Config, name: str) -> Iterator[Run]:
    experiment = config.experiment(name)
    for network in experiment.each_network:
        trainings = [
            training(config, name, method, seed, network)
            for method, seed in config.trainings_of(name)
        ]
        yield from (robustness(config, trained) for trained in trainings)
        for trained in trainings if experiment.is_robust else [victim(config, name, network)]:
            yield trained
            for key, attack in experiment.attacks.items():
                location = beside(trained, f"attacks/{key}")
                fields = trained.evaluated(location, config.seed, experiment.compile)
                yield Attack(**fields, attack=attack, sample=experiment.sample)
    if experiment.transfer:
        yield from _transfers(config, name, experiment.attacks[experiment.transfer])


def _transfers(config: Config, name: str, attack: AttackSettings) -> Iterator[Transfer]:
    """From each network to all. Of adversarial training, the first seed stands for a method."""
    experiment, seed = config.experiment(name), config.training_seeds[0]
    trainings = {
        judge_name(folder_of(name, network), method): (
            training(config, name, method, seed, network)
            if method
            else victim(config, name, network)
        )
        for network in experiment.each_network
        for method in config.methods_of(name) or [""]
    }
    judges = {}
    for key, trained in trainings.items():
        files = {role: file.as_posix() for role, file in trained.files(Path()).items()}
        judges[key] = Judge(
            network=trained.network, weights=files["weights"], record=files["record"]
        )
    shared = {"attack": attack, "sample": experiment.sample, "judges": judges}
    for trained in trainings.values():
        fields = trained.evaluated(beside(trained, "transfer"), config.seed, experiment.compile)
        yield Transfer(**fields, **shared, judged=tuple(trainings.values()))


def job_paths(run: Run, results: Path, data_dir: Path) -> dict[str, Path]:
    """The files that its job reads and writes, by the job's options."""
    paths = {"rows": run.files(results)["rows"]}
    if isinstance(run, OnNetwork):
        paths["images"] = results / layout.IMAGES.format(experiment=run.experiment)
    if isinstance(run, Victim):
        paths["weights"] = run.files(results)["weights"]
        if name := run.network.checkpoint:
            paths["checkpoint"] = checkpoint_path(name, data_dir)
    if isinstance(run, Evaluation) and run.training:
        trained = run.training.files(results)
        paths |= {"weights": trained["weights"], "training": trained["record"], "results": results}
    return paths


def folder_of(name: str, network: str) -> str:
    return f"{name}/{network}" if network else name
