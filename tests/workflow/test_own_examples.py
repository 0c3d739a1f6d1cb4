"""The examples of a user's model and training methods, through Snakemake."""

import runpy
import shutil

import yaml
from checkouts import ROOT, Checkout

from advrepro.config.load import merge
from advrepro.runs.record import read_record

TINY = {
    "cifar10": {
        "data": {"train_images": 100},
        "recipe": {"epochs": 1},
        "probe": {"images": 8, "steps": 1},
    },
    "methods": {"warm_fgsm": {"radius": "4/255"}},
}
VICTIM = "results/demo/runs/mnist/victim.csv"
WARM = "results/demo/runs/cifar10/warm_fgsm/seed0/training.csv"


def test_they_run_and_an_edit_reruns_only_its_own_job(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = shutil.copytree(ROOT / "examples", tmp_path / "examples")
    settings = TINY
    for name in ("own_model.yaml", "own_training.yaml"):
        settings = merge(yaml.safe_load((examples / name).read_bytes()), settings)
    runpy.run_path("examples/own_model.py", run_name="__main__")
    project = Checkout(tmp_path, **settings)
    output = project.run(VICTIM, WARM, "-p")
    assert "the model is right on 9" in output
    record = read_record(tmp_path / WARM)
    assert (record.passes, record.settings["threat"]["radius"]) == (2, 4 / 255)

    def rerun():
        return {name for name in project.plan(VICTIM, WARM) if name.startswith("runs/")}

    project.forbid_torch()
    for file, edit, stem in [
        ("examples/own_training.py", b"EDITED = 1\n", "runs/cifar10/warm_fgsm/seed0/training"),
        ("examples/own_model.py", b"EDITED = 1\n", "runs/mnist/victim"),
        ("digit_net.pt", b"\0", "runs/mnist/victim"),
    ]:
        with project.restoring(file):
            (tmp_path / file).write_bytes((tmp_path / file).read_bytes() + edit)
            assert rerun() == {stem}
