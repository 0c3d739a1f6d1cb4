"""The kept runs open, and what is published is what they give."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from advrepro.analysis.published import read_published
from advrepro.archive import __main__ as archive
from advrepro.archive.compare import compare
from advrepro.archive.page import markdown_table
from advrepro.archive.store import kept_sets
from advrepro.errors import InputError

ROOT = Path(__file__).parents[2]
PUBLISHED = read_published(ROOT / archive.PUBLISHED)


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "paper", tmp_path / "paper")
    shutil.copy(ROOT / "config.yaml", tmp_path)
    (tmp_path / "docs").mkdir()
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_page_and_tables_are_what_the_rows_give(checkout):
    for tables in archive.KEPT.glob("*/tables"):
        shutil.rmtree(tables)
    archive.redraw()
    assert archive.PAGE.read_bytes() == (ROOT / archive.PAGE).read_bytes()
    tables = sorted((ROOT / archive.KEPT).glob("*/tables/*.csv"))
    assert tables
    for table in tables:
        pd.testing.assert_frame_equal(pd.read_csv(table.relative_to(ROOT)), pd.read_csv(table))


def test_a_partial_run_is_kept_without_its_pictures(checkout):
    runs = Path("results/paper/runs/pets")
    shutil.copytree(archive.KEPT / "h100/runs/pets", runs)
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


def test_a_title_stays_text():
    assert markdown_table(["a"], [["x|<b>*y*"]]).endswith(r"| x\|\<b>\*y\* |")
