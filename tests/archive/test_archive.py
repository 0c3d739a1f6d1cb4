"""The kept runs open, and what is published is what they give."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
import yaml
from report.made_up_runs import MadeUp, configured

from advrepro.analysis import intervals
from advrepro.analysis.published import read_published
from advrepro.archive import __main__ as archive
from advrepro.archive.compare import compare, compare_verdicts
from advrepro.archive.ledgers import combine
from advrepro.archive.markdown import markdown_table
from advrepro.archive.store import Kept, Manifest, kept_sets
from advrepro.claims.ledger import read_ledger, write_ledger
from advrepro.core.errors import InputError

ROOT = Path(__file__).parents[2]
PUBLISHED = read_published(ROOT / archive.PUBLISHED)


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """With none of the kept sets."""
    shutil.copytree(ROOT / "paper", tmp_path / "paper", ignore=shutil.ignore_patterns("results"))
    (tmp_path / archive.KEPT).mkdir()
    shutil.copy(ROOT / archive.KEPT / "introduction.md", tmp_path / archive.KEPT)
    shutil.copy(ROOT / "config.yaml", tmp_path)
    (tmp_path / "docs").mkdir()
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_page_ledgers_and_tables_are_what_the_rows_give(checkout):
    derived = shutil.ignore_patterns("tables", "claims.csv")
    shutil.copytree(ROOT / archive.KEPT, archive.KEPT, ignore=derived, dirs_exist_ok=True)
    archive.redraw()
    assert archive.PAGE.read_bytes() == (ROOT / archive.PAGE).read_bytes()
    tables = sorted((ROOT / archive.KEPT).glob("*/tables/*.csv"))
    ledgers = sorted((ROOT / archive.KEPT).rglob("claims.csv"))
    assert tables
    assert len(ledgers) == len(kept_sets(archive.KEPT)) + 1
    for table in tables + ledgers:
        pd.testing.assert_frame_equal(pd.read_csv(table.relative_to(ROOT)), pd.read_csv(table))


def test_a_partial_run_is_kept_without_its_pictures(checkout):
    runs = Path("results/paper/runs/pets")
    shutil.copytree(ROOT / archive.KEPT / "h100/runs/pets", runs)
    (runs / "attacks/cw.npz").write_bytes(b"pixels")
    (runs / "attacks/fogdm.json").unlink()
    archive.add("mine", "paper", None)
    assert not list(archive.KEPT.rglob("*.npz"))
    assert set(pd.read_csv(archive.KEPT / "mine/tables/fogdm_table1.csv").method) == {
        "cw",
        "deepfool",
    }
    assert "| FOGDM | not run" in archive.PAGE.read_text().split("### `mine`")[1].split("##")[0]
    with pytest.raises(InputError, match="exists"):
        archive.add("mine", "paper", None)


def test_an_experiment_of_ones_own_is_kept_with_its_table(checkout):
    recipe = {"optimiser": "sgd", "epochs": 2, "batch_size": 8, "rate": 0.1}
    mine = {"data": {"source": "digits"}, "network": {"architecture": "convnet"}, "recipe": recipe}
    mine |= {"title": "Quick ones", "radius": 0.1, "methods": ["mirp", "fgsm", "ortho_fgsm"]}
    mine["repeat"] = {"methods": ["mirp", "ortho_fgsm"], "seeds": [0, 1]}
    Path("mine.yaml").write_text(yaml.safe_dump({"quick": mine}))
    MadeUp(configured(quick=mine), Path("results/demo")).make("quick/mirp/*", "quick/ortho*")
    archive.add("mine", "demo", Path("mine.yaml"))
    table = pd.read_csv(archive.KEPT / "mine/tables/quick.csv")
    assert set(table.method) == {"mirp", "ortho_fgsm"} and "accuracy_sieve" in set(table.metric)
    assert "sieve_difference" in set(
        pd.read_csv(archive.KEPT / "mine/tables/quick_seeds.csv").metric
    )
    section = archive.PAGE.read_text().split("## Quick ones")[1]
    assert "| FGSM, random start | not run" in section and "--configfile mine.yaml" in section


def test_a_comparison_finds_the_number_that_moved(tmp_path):
    table = pd.read_csv(ROOT / archive.KEPT / "h100/tables/mirp_table1.csv")
    moved = (table.method == "fgsm") & (table.metric == "accuracy")
    table.loc[moved, ["value", "low", "high"]] -= 5
    (tmp_path / "tables").mkdir()
    sets = kept_sets(ROOT / archive.KEPT)
    with pytest.raises(InputError, match="no table"):
        compare(tmp_path, sets, PUBLISHED)
    table.to_csv(tmp_path / "tables/mirp_table1.csv", index=False)
    both = compare(tmp_path, sets, PUBLISHED)
    both = both[both.set == "h100"]
    assert len(both) == 12
    assert both[~both.intervals_overlap][["method", "metric"]].values.tolist() == [
        ["fgsm", "accuracy"]
    ]


def test_the_audit_is_kept_with_its_tables_and_verdicts(checkout, monkeypatch):
    monkeypatch.setattr(intervals, "RESAMPLES", 20)
    results = Path("results/paper")
    MadeUp(configured(scale="paper"), results).make("toy", "audit/mnist/*", "audit/studies/mnist*")
    # Left over from another config.
    MadeUp(configured(scale="paper", training_seeds=[7]), results).make("cifar10/mirp/seed7/*")
    archive.add("mine", "paper", None)

    ledger = read_ledger(archive.LEDGER).set_index("id")
    assert (ledger.verdict[26], ledger.set[26]) == ("fails", "mine")
    assert (ledger.reason[39], ledger.set[39]) == ("Not run.", "")
    page = archive.PAGE.read_text()
    assert page.index("\n## ") == page.index("\n## The claims")
    assert "Budget of 1,000 gradients" in page.split("## Audit: Attacks at equal budgets")[1]

    (results / "tables").mkdir()
    shutil.copy(archive.KEPT / "mine/tables/audit_mnist_budgets.csv", results / "tables")
    both = compare(results, kept_sets(archive.KEPT), PUBLISHED)
    assert both.intervals_overlap.all()
    assert not both.duplicated(["method", "metric"]).any()


def test_a_comparison_finds_the_verdict_that_moved(tmp_path):
    kept = read_ledger(ROOT / archive.LEDGER)
    assert compare_verdicts(tmp_path, kept).empty
    mine = kept.drop(columns=["set", "scale"]).head(3)
    mine["verdict"] = ["not tested", kept.verdict[1], "inconclusive"]
    (tmp_path / "claims").mkdir()
    write_ledger(mine, tmp_path / "claims/mnist.csv")
    both = compare_verdicts(tmp_path, kept)
    assert dict(zip(both.id, both.verdict == both.verdict_kept, strict=True)) == {2: True, 3: False}


def test_the_fullest_test_speaks_for_a_claim_whatever_it_found(tmp_path):
    # For each claim: its verdict, and its comparisons that were run and that were tested.
    sets = {
        ("a", "paper"): [("holds", 2, 2), ("not tested", 1, 0), ("not tested", 2, 1)],
        ("b", "small"): [("inconclusive", 3, 3), ("not tested", 2, 0), ("fails", 1, 1)],
    }
    ledgers = {}
    for (name, scale), rows in sets.items():
        (tmp_path / name).mkdir()
        manifest = Manifest(scale=scale, configfile=None, items=[])
        (tmp_path / name / "manifest.json").write_text(manifest.model_dump_json())
        table = pd.DataFrame(rows, columns=["verdict", "comparisons_run", "comparisons_tested"])
        ledgers[Kept(tmp_path / name)] = table.assign(
            id=[1, 2, 3], letter="", reason="", beside="", so_far=""
        )
    best = combine(ledgers)
    assert best.set.tolist() == ["b", "a", "b"]
    assert best.reason.tolist() == ["The verdict of the set a is “holds”.", "", ""]


def test_a_title_stays_text():
    assert markdown_table(["a"], [["x|<b>*y*"]]).endswith(r"| x\|\<b>\*y\* |")


def test_nothing_kept_names_a_users_folder_or_installation(checkout, tmp_path_factory, monkeypatch):
    monkeypatch.setattr("advrepro.report.items.COMMAND", "advrepro")
    home = tmp_path_factory.mktemp("someone")
    (home / "own.py").write_text("def attack(model, images, labels, noise): ...\ndef net(at): ...")
    (home / "w.pt").touch()
    own = {"kind": "own", "code": f"{home}/own.py:attack", "arguments": {"noise": f"{home}/n.npy"}}
    network = {"architecture": f"{home}/own.py:net", "weights": f"{home}/w.pt"}
    network |= {"arguments": {"at": [f"cache={home}"]}, "standardise": "none"}
    settings = {"mnist": {"network": network, "attacks": {"mine": own}}}
    (home / "mine.yaml").write_text(yaml.safe_dump(settings))
    MadeUp(configured(**settings), Path("results/demo")).make("mnist/attacks/*")
    archive.add("mine", "demo", home / "mine.yaml")
    files = [archive.PAGE, *(path for path in archive.KEPT.rglob("*") if path.is_file())]
    text = "".join(file.read_text(encoding="utf-8") for file in files)
    assert "someone" not in text and "advrepro fogdm" not in text
    assert all(f"…/{name}" in text for name in ("n.npy", "w.pt", "own.py:net", "mine.yaml"))


def test_a_kept_folder_has_published_numbers_only_if_declared_a_copy(checkout):
    shutil.copytree(ROOT / archive.KEPT / "h100/runs/pets", "results/paper/runs/pets")
    for name, copies in (("other", []), ("copy", ["pets"])):
        archive.add(name, "paper", None, copies)
        table = pd.read_csv(archive.KEPT / name / "tables/fogdm_table1.csv")
        assert table.published.notna().any() == bool(copies)


def test_outside_a_checkout_the_command_says_so(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", ["archive", "redraw"])
    with pytest.raises(SystemExit, match="top folder of a checkout"):
        archive.main()
