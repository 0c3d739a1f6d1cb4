"""Which stored runs are current, and that none is ever destroyed."""

import shutil
from pathlib import Path

import pytest
from PIL import Image
from report.made_up_runs import MadeUp, configured

from advrepro.config.load import merge
from advrepro.data.contents import images_checksum
from advrepro.papers.catalogue import plan
from advrepro.runs import currency
from advrepro.runs.record import read_record, write_record
from advrepro.runs.store import Store

TRAINING, PGD, FGSM = (
    f"runs/birds/mirp/seed0/{x}" for x in ("training", "robustness", "attacks/a")
)
ALL = {TRAINING, PGD, FGSM}
NETWORK = {"architecture": "net.py:load", "arguments": {"path": "best.pt"}, "standardise": "none"}
BIRDS = {
    "data": {"source": "folder", "path": "birds", "size": 8, "test_share": 0.5},
    "network": NETWORK | {"weights": "start.pt"},
    "recipe": {"optimiser": "sgd", "epochs": 3, "batch_size": 8, "rate": 0.1},
    "radius": "8/255",
    "methods": ["mirp"],
    "attacks": {"a": {"kind": "fgsm", "radius": "8/255"}},
}
RESULTS = Path("results")


def config_with(birds=None, **settings):
    return configured(birds=merge(BIRDS, birds or {}), **settings)


def make(config):
    MadeUp(config, RESULTS).make("birds/*")
    record = read_record(rows := RESULTS / f"{TRAINING}.csv")
    record.data.checksums = {"birds": images_checksum(config.experiment("birds").data, Path())}
    write_record(record, rows)


@pytest.fixture(autouse=True)
def _project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("hen/1.png", "hen/2.png", "owl/1.png", "owl/2.png"):
        Path("birds", name).parent.mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (8, 8)).save(Path("birds", name))
    Path("net.py").write_text("def load(path):\n    return 1\n")
    for name in ("best.pt", "start.pt"):
        Path(name).write_text("weights")
    make(config_with())


def pending(birds=None, results=RESULTS, **settings):
    currency._images_checksum.cache_clear()  # as in a new call of Snakemake
    runs, store = plan(config_with(birds, **settings)), Store(results, Path())
    return {location for location in ALL if store.find(runs[location]) is None}


@pytest.mark.parametrize(
    ("change", "rerun"),
    [
        ({}, set()),
        ({"birds": {"title": "New", "data": {"title": "Other"}, "network": {"title": "N"}}}, set()),
        ({"birds": {"probe": {"steps": 3}}}, set()),
        ({"birds": {"data": {"path": "./birds/../birds"}, "radius": 8 / 255}}, set()),
        ({"methods": {"mirp": {"title": "Mine"}}}, set()),
        ({"device": "cpu", "precision": "float32"}, set()),
        ({"birds": {"attacks": {"a": {"radius": "4/255"}}}}, {FGSM}),
        ({"birds": {"evaluation": {"steps": 3}}}, {PGD}),
        ({"seed": 5}, {PGD, FGSM}),
        ({"device": "cuda"}, ALL),
        ({"birds": {"recipe": {"epochs": 4}}}, ALL),
        ({"birds": {"data": {"size": 9}}}, ALL),
        ({"birds": {"network": {"standardise": "imagenet"}}}, ALL),
        ({"methods": {"mirp": {"decay": 0.2}}}, ALL),
    ],
)
def test_only_a_setting_that_can_change_its_numbers_reruns_a_run(change, rerun):
    assert pending(**change) == rerun


@pytest.mark.parametrize("file", ["best.pt", "start.pt", "net.py", "birds/owl/2.png"])
def test_a_file_counts_by_its_content(file):
    Path(file).touch()
    assert not pending()
    Path(file).write_bytes(Path(file).read_bytes() + b"more = 1")
    assert pending() == ALL


def test_a_project_can_move(tmp_path):
    shutil.copytree(".", moved := tmp_path.with_name(f"{tmp_path.name} moved"))
    network = {"architecture": f"{moved}/net.py:load", "weights": f"{moved}/start.pt"}
    assert not pending({"data": {"path": f"{moved}/birds"}, "network": network}, moved / RESULTS)


def test_results_are_current_without_their_images_or_weights():
    shutil.rmtree("birds")
    shutil.rmtree(RESULTS / "weights")
    assert not pending()


@pytest.mark.parametrize(
    ("file", "rerun"),
    [
        (f"{PGD}.csv", {PGD}),
        (f"{PGD}.json", {PGD}),
        (f"{FGSM}.npz", {FGSM}),
        (f"{TRAINING}.json", ALL),
        ("weights/birds/mirp/seed0.safetensors", ALL),
    ],
)
def test_a_file_that_is_cut_short_is_noticed(file, rerun):
    (RESULTS / file).write_bytes((RESULTS / file).read_bytes()[:-3])
    assert pending() == rerun


def test_an_evaluation_belongs_to_one_training_and_not_to_its_settings():
    MadeUp(config_with(), Path("again")).make("birds/*")
    for suffix in ("csv", "json"):
        shutil.copy(f"again/{PGD}.{suffix}", RESULTS / f"{PGD}.{suffix}")
    assert pending() == {PGD}


def test_an_evaluation_answers_for_the_version_of_the_model_that_it_imported():
    made_up = MadeUp(config_with(), RESULTS)
    made_up.made[TRAINING], original = None, Path("net.py").read_text()
    Path("net.py").write_text(original + "edited = 1")
    made_up.make("birds/*/robustness")
    Path("net.py").write_text(original)
    assert pending() == {PGD}


def contents():
    return sorted(file.read_bytes() for file in RESULTS.rglob("*") if file.is_file())


def test_runs_that_were_set_aside_are_all_kept_and_found():
    first, longer = contents(), {"recipe": {"epochs": 4}}
    for location in ALL:
        Store(RESULTS, Path()).set_aside(plan(config_with())[location])
    assert contents() == first and not any((RESULTS / "runs").rglob("*.*"))
    make(config_with(longer))
    assert not pending() and not pending(longer)
    assert pending({"recipe": {"epochs": 5}}) == ALL
