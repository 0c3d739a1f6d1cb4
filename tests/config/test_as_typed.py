"""A value means what was typed, in a file and in --config, or it is refused by name."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from advrepro.config.command_line import check_given_once, read_entry
from advrepro.config.files import read_file
from advrepro.config.load import load
from advrepro.config.nested import shipped
from advrepro.core.errors import InputError

SNAKEFILE = Path(__file__).parents[2] / "Snakefile"
OWN = "{attacks: {mine: {kind: own, code: 'own.py:attack', arguments: {%s}}}}"


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("own.py").write_text("def attack(model, images, labels, clip=1, fast=True, n=1): ...")


def in_a_file(text):
    Path("mine.yaml").write_text(text)
    return read_file(Path("mine.yaml"))


@pytest.fixture(params=["file", "--config"])
def typed(request):
    def read(entry):
        return in_a_file(entry.replace("=", ": ", 1))

    reader = read if request.param == "file" else read_entry
    return lambda *entries: load(shipped(), *map(reader, entries))


@pytest.mark.parametrize(
    "name", ["2027_01_02", "1.10", "1.5", "1e3", "007", "2027-01-02", "true", "No", "12:30", "0x1f"]
)
def test_a_folder_keeps_its_name(typed, name):
    assert typed(f"results_dir={name}").results_dir == Path(name)


def test_numbers_and_names_are_not_guessed(typed):
    for name in ("01", "no", "1.10"):
        Path("pictures", name).mkdir(parents=True)
    config = typed(
        "pets={data: {source: folder, path: pictures}, sample: {shown: [01, no, 1.10]}}",
        "cifar10={recipe: {epochs: 010, augment: yes, rate: 1.000}, data: {train_images: 1_000}}",
        "methods={on: {title: Off, steps: 1, step: 1, start: zero}}",
    )
    recipe = config.cifar10.recipe
    assert config.pets.sample.shown == ("01", "no", "1.10")
    assert (recipe.epochs, recipe.augment, recipe.rate) == (10, True, 1)
    assert (config.cifar10.data.train_images, config.methods["on"].title) == (1000, "Off")


def test_json_with_tabs_and_an_emoji():
    settings = {"methods": {"mirp": {"title": "a\t🐈"}}, "seed": 3}
    assert in_a_file(json.dumps(settings, indent="\t")) == settings


def test_variables_in_paths(typed, monkeypatch):
    monkeypatch.setenv("SCRATCH", "/scratch/me")
    Path("a$SCRATCH").mkdir()
    config = typed("results_dir=${SCRATCH}_2/x", "data_dir=a$SCRATCH/new")
    assert (config.results_dir, config.data_dir) == (Path("/scratch/me_2/x"), Path("a$SCRATCH/new"))
    data = typed("pets={data: {source: folder, path: $SCRATCH/birds}}").pets.data
    assert data.path == Path("/scratch/me/birds")


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("methods={mirp: {decay: }}", "methods.mirp.decay: is blank"),
        ("audit=", "audit: is blank"),
        ("results_dir=", "results_dir: is blank"),
        ("results_dir=''", "results_dir: is blank"),
        ("results_dir=$NOT_SET_HERE/x", r"results_dir: \$NOT_SET_HERE is not a variable"),
        ("data_dir=$(pwd)/x", r"data_dir: \$\(pwd\) is not a variable"),
        ("results_dir=own.py/x", "results_dir: own.py is a file"),
        ("mnist={sample: {images: 1.000}}", "images: write 1000"),
        ("mnist={sample: {images: 10 000}}", "images: write 10000"),
        ("mnist={sample: {images: 1,000}}", "no comma"),
        ("mnist={sample: {images: 1.0}}", "images: is a number of images, not a share"),
        ("seed=1,000", "seed: .*no comma"),
        ("training_seeds=[1,000]", "training_seeds.1: write 1000"),
        ("seed=1:30", "seed: .*integer"),
        ("mnist={sample: {shown: [01]}}", "shown: digits has no '01'"),
        ("mnist={sample: {shown: [true]}}", "shown.0: .*quotes around true"),
        ("mnist=" + OWN % "n: 010", "arguments.n: write 010 as a plain number"),
        ("mnist={sample: {images: 3}", "flow mapping"),
        ("mnist={attacks: {deepfol: null}}", "attacks.deepfol: there is no such.*'deepfool'"),
        ("methods={mrip: null}", "methods.mrip: there is no such.*'mirp'"),
        ("tables={mirp_table5: null}", "tables.mirp_table5: there is no such"),
        ("audti=null", "audti: unknown key. Did you mean 'audit'"),
        ("attacks=null", "attacks: belongs under pets or mnist"),
        ("audit={held_out: {data: {sise: null}}}", "data.sise: unknown key.*'size'"),
        ("methods={mirp: {steps: [1, 2], decy: null}}", "mirp.decy: unknown key.*'decay'"),
        ("methods={mirp: {decay: null}}", "mirp.decay: null would set this to 0"),
        ("mnist={attacks: {cw: {c: null}}}", "cw.c: null would set this to 10"),
        ("mnist={recipe: {momentum: null}}", "momentum: null would set this to 0.9"),
        ("scales=null", "scales.demo: .*cannot be removed"),
    ],
)
def test_what_cannot_be_meant_is_refused(typed, entry, message):
    with pytest.raises(InputError, match=message):
        typed(entry)


def test_a_heading_whose_settings_are_commented_out_is_refused():
    with pytest.raises(InputError, match=r"mine\.yaml: cifar10\.network: is blank"):
        in_a_file("cifar10:\n  network:\n    # width: 8\n")


@pytest.mark.parametrize("scale", shipped()["scales"])
def test_null_unsets_what_is_optional_at_every_scale(typed, scale):
    config = typed(
        f"scale={scale}",
        "cifar10={network: {width: null}, recipe: {weight_decay: ~}}",
        "audit={pets: null, training: {cifar100: null}, held_out: {data: {size: null}}}",
        "methods={fgsm: {decay: null, radius: null}}",
    )
    assert (config.cifar10.network.width, config.cifar10.recipe.weight_decay) == (None, 0)
    assert (config.audit.pets, list(config.audit.training)) == (None, ["cifar10"])
    assert typed(f"scale={scale}", "audit=null").audit.mnist is None


def test_null_removes_what_an_earlier_source_added_and_is_otherwise_an_arguments_none(typed):
    added = "mnist=" + OWN % "n: 2, fast: no"
    assert "mine" not in typed(added, "mnist={attacks: {mine: null}}").mnist.attacks
    mine = typed(added, "mnist=" + OWN % "n: null, clip: null").mnist.attacks["mine"]
    assert mine.arguments == {"fast": False, "clip": None}


@pytest.mark.parametrize(
    "arguments",
    ["--config a=1 -C b=2", "--config=a=1 -nCb=2", "--configfile a --configfiles=b"],
)
def test_an_option_given_twice_is_refused(arguments):
    check_given_once(["--config", "a=1", "b=2", "--configfile", "a", "b", "--cores", "1"])
    with pytest.raises(InputError, match="is given twice"):
        check_given_once(arguments.split())


def test_snakemake_itself_reads_what_was_typed():
    def dry_run(*options):
        command = [sys.executable, "-m", "snakemake", "fogdm_figure1", "-ns", SNAKEFILE, *options]
        return subprocess.run(command, capture_output=True, text=True)

    assert "2027_01_02/demo/runs/toy.csv" in dry_run("--config", "results_dir=2027_01_02").stdout
    twice = dry_run("--config", "scale=small", "--config", "seed=1")
    assert twice.returncode and "--config is given twice" in twice.stderr
