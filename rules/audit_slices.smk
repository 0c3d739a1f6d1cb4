# What each of the audit's jobs is given.

from functools import cache

from advrepro.papers.audit import plan

STUDIES = plan.studies(CONFIG, "mnist") | plan.studies(CONFIG, "pets")


@cache
def contenders(dataset, contest):
    return plan.contenders(CONFIG, dataset, contest)


def contender_of(wildcards):
    return contenders(wildcards.dataset, wildcards.contest)[wildcards.attack]


def victim_files(experiment):
    files = {"images": IMAGES, "weights": VICTIM_WEIGHTS}
    return {name: file.replace("{experiment}", experiment) for name, file in files.items()}


def study_settings(study):
    experiment = CONFIG.experiment(study.experiment)
    split = "test" if study.held_out else experiment.sample.split
    return on_network(experiment, study=study, split=split, seed=CONFIG.seed)


def contender_settings(wildcards):
    experiment = CONFIG.experiment(plan.HELD_OUT_OF[wildcards.dataset])
    return on_network(experiment, contender=contender_of(wildcards), seed=CONFIG.seed)


def order_study_settings(wildcards):
    pets, count = CONFIG.pets, CONFIG.audit.order_images
    sweep = {"attack": pets.attacks["fogdm"], "sweep": CONFIG.order_sweep, "count": count}
    return on_network(pets, split=pets.sample.split, seed=CONFIG.seed, **sweep)
