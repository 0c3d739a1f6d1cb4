import json
import re
import shutil
import subprocess

import pandas as pd
import pytest
from claims.faithful_runs import Faithful
from made_up_runs import PAPER, MadeUp, configured

from advrepro.claims.ledger import read_ledger, write_ledger
from advrepro.jobs import figure, table, typeset
from advrepro.papers.catalogue import report_items
from advrepro.papers.facts import gather
from advrepro.papers.settings import compare

AWKWARD = '#panic() $\\x{ *b* _i_ @ref <l> "q" // ]'
CONTROLS = ["pgd3", "pgd3_long", "mirp_no_momentum", "mirp_fresh_noise", "n_fgsm", "standard"]
VERDICTS = ["fails", "holds", "not tested", "calibrated", "holds", "inconclusive", "not tested"]


@pytest.fixture(scope="module", autouse=True)
def few_resamples():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("advrepro.analysis.intervals.RESAMPLES", 10)
        yield


def made_up_ledger(path):
    ledger = pd.DataFrame({"id": range(1, len(VERDICTS) + 1), "letter": "", "verdict": VERDICTS})
    texts = {"claim": "Statement " + ledger.id.astype(str) + ".", "measured": f"=1\n{AWKWARD}<b>"}
    texts |= {"reason": "Because it " + ledger.verdict + ".", "command": "run this"}
    texts |= {"paper": "fogdm", "group": "toy", "published": "", "rule": "Odd.", "beside": ""}
    counts = dict.fromkeys(["comparisons", "comparisons_run", "comparisons_tested"], 1)
    write_ledger(ledger.assign(**texts, **counts), path)


def build(results, config, figures=None, classes=("cat", "dog", "hen")):
    """Make the report, and return its facts. `figures` saves drawing them, which is slow."""
    complete = config.scale == "paper"
    (Faithful if complete else MadeUp)(config, results, classes, complete).everything()
    made_up_ledger(results / "claims.csv")
    items = report_items(config)
    drawn = {name for name, item in items.items() if item.draw}
    (results / "tables").mkdir()
    for name in items.keys() - drawn:
        files = (results / "tables" / f"{name}.{suffix}" for suffix in ("csv", "tex"))
        table.main(items[name], results, PAPER / "published.csv", *files)
    if figures:
        shutil.copytree(figures, results / "figures")
        for name in drawn - {file.stem for file in figures.iterdir()}:
            shutil.copy(figures / "fogdm_figure8.pdf", results / "figures" / f"{name}.pdf")
    else:
        (results / "figures").mkdir()
        for name in drawn:
            files = (results / "figures" / f"{name}.{suffix}" for suffix in ("pdf", "png"))
            figure.main(items[name], results, *files)
    made = results / "paper.pdf", results / "claims.html"
    typeset.main(config, list(items.values()), results, PAPER, *made)  # or raises
    return gather(config, items, read_ledger(results / "claims.csv"), results, PAPER)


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
    code = tmp_path_factory.mktemp("someone") / "my_attack.py"
    code.write_text("def attack(model, images, labels, steps, noise_file): ...")
    own = {"kind": "own", "code": f"{code}:attack", "title": AWKWARD}
    own["arguments"] = {"steps": 3, "noise_file": "/home/someone/noise.npy"}
    config = configured(
        audit={"mnist": None, "seeds": [4], "training": {"cifar10": ["pgd"]}},
        data_dir="/home/someone/data",
        training_seeds=[1, 2],
        toy={"fogdm_figure1": [{"rule": "gd", "rate": 0.1, "steps": 1}] * 4},
        pets={"data": folder, "attacks": {"mine": own}},
        cifar100={"data": folder},
        methods={"mirp": {"title": AWKWARD}},
        tables={"mirp_table4": {"methods": ["pgd", *CONTROLS, "dong"]}},
    )
    results = tmp_path_factory.mktemp("with space")
    return results, build(results, config, classes=(AWKWARD, "$", "a\nb"))


def test_names_stay_plain_text(unusual):
    assert f"Data: {AWKWARD} (3 classes" in text_of(unusual[0])


def test_other_images_borrow_no_name_or_number(unusual):
    text = text_of(unusual[0])
    assert statuses(unusual[1])["pets"] == statuses(unusual[1])["cifar100"] == "other data"
    for borrowed in ("Pets experiment", "CIFAR-100 experiment", "of Pets", "28.22", "99.9%"):
        assert borrowed not in text
    assert "50.59" in text and "in place of CIFAR-10" in text  # beside a shipped stand-in


def test_a_figure_of_many_methods_has_all_its_pages(unusual):
    text = text_of(unusual[0]).partition("Training, epoch by epoch")[2].partition("Figure S1.")[0]
    assert unusual[1]["items"]["mirp_curves"]["pages"] == 2
    assert "Standard momentum" in text and "Dong’s momentum" in text


def test_several_versions_of_pytorch_are_named_on_the_title_page(unusual, tmp_path):
    assert "several versions" not in text_of(unusual[0])
    config = configured(audit=None)
    build(tmp_path, config, unusual[0] / "figures")
    record = tmp_path / "runs/mnist/attacks/cw.json"
    record.write_text(record.read_text().replace('"torch": "0.1"', '"torch": "0.2+cpu"'))
    typeset.main(
        config, list(report_items(config).values()), tmp_path, PAPER, tmp_path / "paper.pdf"
    )
    opening = text_of(tmp_path).partition("Abstract")[0]
    assert re.search(r"several versions of PyTorch: 0.1 \(\d+ runs\) and 0.2 \(1 run\)", opening)


def test_no_folder_is_named(unusual):
    results, facts = unusual
    assert "someone" not in json.dumps(facts) and str(results) not in json.dumps(facts)


def test_the_settings_show_a_users_own_fields(unusual):
    settings = text_of(unusual[0]).rpartition("G Settings")[2].partition("H Provenance")[0]
    compact = "".join(settings.replace("\u200b", "").split())
    assert all(each in compact for each in ("my_attack.py:attack", "noise_file", "noise.npy"))


def test_the_ledger_gives_what_reproduces_first(unusual):
    text = text_of(unusual[0])
    assert re.findall(r"Statement (\d)", text) == list("2546137")
    assert text.count("run this") == 1
    page = (unusual[0] / "claims.html").read_text(encoding="utf-8")
    assert re.findall(r"Statement (\d)", page) == list("2546137")
    assert "<td>=1" in page and "<b>" not in page


def test_the_report_says_what_the_audit_leaves_out(unusual, tmp_path):
    text = text_of(unusual[0])
    assert "leaves out the audit of the MNIST experiment" in text
    assert "leaves out AutoAttack" in text and "audit of the Pets" not in text
    assert ("audit.mnist.images", "left out", "500") in unusual[1]["audit"]["cuts"]
    build(tmp_path, configured(audit=None), unusual[0] / "figures")
    assert "Audit Table" not in text_of(tmp_path)


@pytest.mark.parametrize(
    ("scale", "expected", "notice"),
    [
        ("demo", ["stand-in"] * 4, "do not test the papers, and it states no finding"),
        ("small", ["altered", "as published", "altered", "altered"], "Some of this run’s results"),
        ("paper", ["as published"] * 4, "from a run at the paper scale"),
    ],
)
def test_each_scale_compiles_and_says_what_it_is(unusual, tmp_path, scale, expected, notice):
    facts = build(tmp_path, configured(scale=scale), unusual[0] / "figures")
    assert list(statuses(facts).values()) == expected
    assert ("PGD-50-10" in facts["items"]["mirp_table1"]["caption"]) == (scale == "paper")
    text = text_of(tmp_path)
    assert notice in text and ("do not test the papers" in text) == (scale != "paper")
    assert (facts["audit"]["cuts"] == []) == (scale == "paper")
    for name in facts["items"]:
        assert f"snakemake {name} --cores all --config scale={scale}" in text


def test_a_changed_setting_is_not_passed_off_as_published(unusual, tmp_path):
    changes = {
        "mnist": {"attacks": {"fogdm": {"c": 4}}},
        "methods": {"carry_momentum": {"steps": 2}},
    }
    facts = build(
        tmp_path, configured(scale="paper", audit=None, **changes), unusual[0] / "figures"
    )
    altered = [name for name, status in statuses(facts).items() if status == "altered"]
    assert altered == ["mnist", "cifar10"]
    assert "chosen to match the published row" not in text_of(tmp_path)


def test_the_same_runs_give_the_same_pdf(unusual, tmp_path):
    for name in "ab":
        build(tmp_path / name, configured(audit=None), unusual[0] / "figures")
    assert (tmp_path / "a/paper.pdf").read_bytes() == (tmp_path / "b/paper.pdf").read_bytes()


def test_the_paper_scale_runs_the_published_settings():
    settings = compare(configured(scale="paper"), PAPER / "settings.yaml")
    assert {key: each for key, each in settings.items() if each.changed} == {}
    assert settings["mnist.attacks.fogdm.c"].origin == "calibrated"
