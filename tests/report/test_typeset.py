import json
import shutil
import subprocess

import pytest
from made_up_runs import PAPER, MadeUp, configured

from advrepro.analysis.items import FIGURES, TABLES, item_of
from advrepro.jobs import figure, table, typeset
from advrepro.report.facts import gather
from advrepro.report.settings import compare

AWKWARD = '#panic() $\\x{ *b* _i_ @ref <l> "q" // ]'


def build(results, config, figures=None, classes=("cat", "dog", "hen")):
    """Make the report, and return its facts. `figures` saves drawing them, which is slow."""
    MadeUp(config, results, classes).papers()
    items = {name: item_of(name, config) for name in FIGURES + TABLES}
    (results / "tables").mkdir()
    for name in TABLES:
        files = (results / "tables" / f"{name}.{suffix}" for suffix in ("csv", "tex"))
        table.main(items[name], results, PAPER / "published.csv", *files)
    if figures:
        shutil.copytree(figures, results / "figures")
    else:
        (results / "figures").mkdir()
        for name in FIGURES:
            files = (results / "figures" / f"{name}.{suffix}" for suffix in ("pdf", "png"))
            figure.main(items[name], results, *files)
    typeset.main(config, list(items.values()), results, PAPER, results / "paper.pdf")  # or raises
    return gather(config, items, results, PAPER)


def text_of(results):
    if not shutil.which("pdftotext"):
        pytest.skip("reading the PDF needs poppler's pdftotext")
    text = subprocess.check_output(["pdftotext", results / "paper.pdf", "-"], encoding="utf-8")
    return " ".join(text.split())


def statuses(facts):
    return {name: each["status"] for name, each in facts["experiments"].items()}


@pytest.fixture(scope="module")
def unusual(tmp_path_factory):
    """A report with every name awkward, and with settings far from the defaults."""
    folder = {"source": "folder", "path": "/home/someone/pictures", "title": AWKWARD}
    config = configured(
        data_dir="/home/someone/data",
        training_seeds=[1, 2],
        toy={"fogdm_figure1": [{"rule": "gd", "rate": 0.1, "steps": 1}] * 4},
        pets={"data": folder, "attacks": {"mine": {"kind": "cw"}}},
        cifar100={"data": folder},
        methods={"mirp": {"title": AWKWARD}},
        tables={"mirp_table4": {"methods": ["pgd"]}},
    )
    results = tmp_path_factory.mktemp("with space")
    return results, build(results, config, classes=(AWKWARD, "$", "a\nb"))


def test_names_stay_plain_text(unusual):
    assert f"Data: {AWKWARD}, in place of Pets" in text_of(unusual[0])


def test_no_folder_is_named(unusual):
    results, facts = unusual
    assert "someone" not in json.dumps(facts) and str(results) not in json.dumps(facts)


@pytest.mark.parametrize(
    ("scale", "expected", "notice"),
    [
        ("demo", ["stand-in"] * 4, "results on images do not test the papers"),
        ("small", ["altered", "as published", "altered", "altered"], "Some of this run’s results"),
        ("paper", ["as published"] * 4, "uses the complete datasets"),
    ],
)
def test_each_scale_compiles_and_says_what_it_is(unusual, tmp_path, scale, expected, notice):
    facts = build(tmp_path, configured(scale=scale), unusual[0] / "figures")
    assert list(statuses(facts).values()) == expected
    assert ("PGD-50-10" in facts["items"]["mirp_table1"]["caption"]) == (scale == "paper")
    text = text_of(tmp_path)
    assert notice in text
    for name in FIGURES + TABLES:
        assert f"snakemake {name} --cores all --config scale={scale}" in text


def test_a_changed_setting_is_not_passed_off_as_published(unusual, tmp_path):
    changes = {
        "mnist": {"attacks": {"fogdm": {"c": 4}}},
        "methods": {"carry_momentum": {"steps": 2}},
    }
    facts = build(tmp_path, configured(scale="paper", **changes), unusual[0] / "figures")
    altered = [name for name, status in statuses(facts).items() if status == "altered"]
    assert altered == ["mnist", "cifar10"]
    assert "chosen to match the published row" not in text_of(tmp_path)


def test_the_same_runs_give_the_same_pdf(unusual, tmp_path):
    for name in "ab":
        build(tmp_path / name, configured(), unusual[0] / "figures")
    assert (tmp_path / "a/paper.pdf").read_bytes() == (tmp_path / "b/paper.pdf").read_bytes()


def test_the_paper_scale_runs_the_published_settings():
    settings = compare(configured(scale="paper"), PAPER / "settings.yaml")
    assert {key: each for key, each in settings.items() if each.changed} == {}
    assert settings["mnist.attacks.fogdm.c"].origin == "calibrated"
