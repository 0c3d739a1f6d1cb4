import math
import re
import shutil

import numpy as np
import pandas as pd
import pytest
from made_up_runs import PAPER, MadeUp, configured, drawn, files_of, item_of
from scipy import stats

from advrepro.jobs import table as table_job
from advrepro.papers.catalogue import ledger_runs, plan, report_items
from advrepro.report.browser import browser_caption
from advrepro.report.tabulate import read_table
from advrepro.runs.record import read_record

pytestmark = pytest.mark.filterwarnings("error")

AWKWARD = "_<b>=$1 & #x$"
CW = "runs/audit/mnist/budgets/cw.csv"
SEED = "runs/cifar10/{}/seed{}/{}.csv"
CONFIG = {
    "mnist": {"attacks": {"mine": {"kind": "cw", "title": AWKWARD}}},
    "audit": {
        "mnist": {"budgets": [10, 1000]},
        "pets": None,
        "seeds": [0, 1, 2],
        "training": {"cifar10": ["mirp", "pgd"]},
        "autoattack": True,
    },
}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return MadeUp(configured(**CONFIG), tmp_path_factory.mktemp("runs")).everything()


@pytest.fixture
def made_up(original, tmp_path, monkeypatch):
    monkeypatch.setattr("advrepro.analysis.intervals.RESAMPLES", 50)
    return MadeUp(original.config, shutil.copytree(original.results, tmp_path / "copy"))


def tabulate(made_up, name, *keys):
    """The CSV by its keys and metric, the LaTeX and the HTML."""
    files = [made_up.results / f"table.{suffix}" for suffix in ("csv", "tex", "html")]
    table_job.main(item_of(name, made_up.config), made_up.results, PAPER / "published.csv", *files)
    table = read_table(files[0]).set_index([*keys, "method", "metric"]).sort_index()
    return table, *(file.read_text(encoding="utf-8") for file in files[1:])


def audited(config):
    return [item for item in report_items(config).values() if item.paper == "audit"]


def rewrite(made_up, file, change):
    change(pd.read_csv(made_up.results / file)).to_csv(made_up.results / file, index=False)


def five_images(rows):
    """Three are fooled, one of them only before rounding; one stands; one was wrong already."""
    columns = {"image": range(5), "label": 0, "clean": [0, 0, 0, 0, 1]}
    columns |= {"predicted": [1, 1, 1, 0, 1], "rounded": [1, 1, 0, 0, 1], "l2": [1, 2, 4, 0.5, 0]}
    columns |= {"relative": [0.1, 0.2, 0.6, 0.05, 0], "psnr": [30, 20, 10, 50, math.inf]}
    five = pd.DataFrame(columns | {"ssim": [0.9, 0.8, 0.4, 1, 1], "passes": 10, "budget": 10})
    return pd.concat([five, five.assign(budget=1000, predicted=five.clean, rounded=five.clean)])


def test_equal_budgets_count_only_correct_images_and_failures_as_infinite(made_up):
    rewrite(made_up, CW, five_images)
    table, tex, _ = tabulate(made_up, "audit_mnist_budgets", "budget")
    expected = {"success": 75, "success_rounded": 50, "median_l2": 3, "arr_successes": 0.3}
    expected |= {"psnr": 20, "ssim": 0.7, "passes": 10}
    assert table.value[10, "cw"].to_dict() == pytest.approx(expected)
    assert set(table.images[10, "cw"]) == {4} and table.published.isna().all()
    never = table.value[1000, "cw"]
    assert (never.success, never.median_l2) == (0, math.inf) and math.isnan(never.psnr)
    assert r"& $\infty$" in tex


def test_the_figure_draws_the_same_distances_and_a_line_for_a_users_attack(made_up):
    for file in (made_up.results / CW).parent.glob("*.csv"):
        rewrite(made_up, file, five_images)
    figure = drawn(made_up, "audit_mnist_distances")
    curves, _, medians = figure.axes
    x, y = curves.lines[0].get_data()
    assert [y[x < limit][-1] for limit in (1, 2, 4)] == [100, 75, 50]
    assert medians.lines[0].get_ydata()[0] == 3
    assert medians.get_yticklabels()[-1].get_text() == "∞"
    assert medians.lines[0].get_ydata()[1] == medians.get_yticks()[-1]
    assert len(curves.lines) == 8 and figure.legends[0].get_texts()[-1].get_text() == AWKWARD


@pytest.mark.parametrize("name", ["audit_mnist_budgets", "audit_mnist_distances"])
def test_a_victim_that_is_always_wrong_gives_no_numbers(made_up, name):
    for file in (made_up.results / CW).parent.glob("*.csv"):
        rewrite(made_up, file, lambda rows: rows.assign(clean=(rows.label + 1) % 3))
    if name.endswith("budgets"):
        table = tabulate(made_up, name, "budget")[0]
        assert table.value.drop("passes", level="metric").isna().all()
    else:
        assert np.isnan(drawn(made_up, name).axes[0].lines[0].get_ydata()).all()


def test_a_users_attack_is_plain_text_and_flagged_if_untuned_or_over_budget(made_up):
    rewrite(made_up, CW.replace("cw", "mine"), lambda rows: rows.assign(passes=40))
    table, tex, html = tabulate(made_up, "audit_mnist_budgets", "budget")
    flags = table["flags"][:, :, "success"]
    assert re.search("not tuned.*more passes than the budget", flags[10, "mine"])
    assert "not tuned" in flags[1000, "mine"] and "passes" not in flags[1000, "mine"]
    assert (flags.drop("mine", level="method") == "").all()
    assert r"\_\textless{}b\textgreater{}=\$1 \& \#x\$$^\dagger$ &" in tex
    assert "_&lt;b&gt;=$1 &amp; #x$†" in html and "<b>" not in html


def test_the_three_ways_share_their_images_and_correct_at_the_papers_budget(made_up):
    for file in (made_up.results / CW).parent.glob("*.csv"):
        rewrite(made_up, file, five_images)
    table = tabulate(made_up, "audit_mnist_ways", "way")[0]
    assert set(table.loc["printed"].index.get_level_values("method")) == {"fogdm", "gsdm"}
    assert set(table.images) == {5}
    assert table.value["corrected", "cw"][["accuracy", "arr"]].tolist() == [20, 0.19]
    assert set(table.published[:, "gsdm", "accuracy"]) == {59.3}
    study = pd.read_csv(made_up.results / "runs/audit/studies/mnist_ways.csv")
    for way, variant in (("coded", "fogdm"), ("printed", "fogdm_printed")):
        arr = study.relative[(study.variant == variant) & (study.image < 5)].mean()
        assert table.value[way, "fogdm", "arr"] == pytest.approx(arr)


def test_only_the_way_with_unusable_gradients_is_flagged(made_up):
    file = made_up.results / "runs/audit/studies/mnist_ways.csv"
    rewrite(
        made_up, file, lambda rows: rows.assign(unusable=0.7 * (rows.variant == "gsdm_printed"))
    )
    record = read_record(file).model_copy(update={"unusable_gradients": 0.7})
    file.with_suffix(".json").write_text(record.model_dump_json())
    flags = tabulate(made_up, "audit_mnist_ways", "way")[0]["flags"][:, :, "arr"]
    assert flags[flags != ""].index.tolist() == [("printed", "gsdm")]


def test_retrained_lenets_give_a_mean_and_a_range(made_up):
    for number, right in ((1, 10), (2, 20)):
        file = f"runs/audit/studies/mnist_retrained{number}.csv"
        rewrite(made_up, file, lambda x, n=right: x.assign(predicted=x.label + (x.image >= n)))
    table, tex, _ = tabulate(made_up, "audit_mnist_retrained")
    metrics = ["accuracy_lowest", "accuracy", "accuracy_highest"]
    assert table.value["cw"][metrics].tolist() == [20, 30, 40]
    assert "FOGDM, c = 4 &" in tex and math.isnan(table.published["fogdm_c4", "accuracy"])


def score(made_up, method, run, column, images=None):
    seeds = (pd.read_csv(made_up.results / SEED.format(method, seed, run)) for seed in range(3))
    return [100 * (rows[column] == rows.label)[:images].mean() for rows in seeds]


@pytest.mark.parametrize(
    ("kind", "metric", "source"),
    [
        ("training", "difference", ("robustness", "wong")),
        ("autoattack", "pgd_difference", ("robustness", "wong", 20)),
        ("autoattack", "autoattack_difference", ("autoattack", "predicted")),
    ],
)
def test_a_difference_from_mirp_is_paired_by_seed(made_up, kind, metric, source):
    table = tabulate(made_up, f"audit_cifar10_{kind}")[0]
    pgd, mirp = (score(made_up, method, *source) for method in ("pgd", "mirp"))
    expected = (np.mean(pgd) - np.mean(mirp), *stats.ttest_rel(pgd, mirp).confidence_interval())
    assert tuple(table.loc[("pgd", metric), ["value", "low", "high"]]) == pytest.approx(expected)
    assert ("mirp", metric) not in table.index


def test_a_collapse_is_counted_and_marked_where_it_happened(made_up):
    falling = [0.3, 0.45, 0.01, 0]
    rewrite(made_up, SEED.format("pgd", 1, "training"), lambda x: x.assign(robust_accuracy=falling))
    table, tex, _ = tabulate(made_up, "audit_cifar10_training")
    assert table.value[:, "collapsed"].to_dict() == {"mirp": 0, "pgd": 1} and "1 of 3" in tex
    panels = drawn(made_up, "audit_cifar10_epochs").axes
    marks = [[x.get_xydata().tolist() for x in ax.lines if x.get_marker() == "X"] for ax in panels]
    assert marks == [[], [[[3, 1]]]]
    labels = {
        x.get_text() for axes in drawn(made_up, "audit_cifar10_cost").axes for x in axes.texts
    }
    assert labels == {"MIRP (4 passes)", "PGD-7† (4 passes)"}


@pytest.mark.parametrize("kind", ["training", "autoattack"])
def test_a_failed_masking_check_shows_beside_the_number(made_up, kind):
    rows = made_up.results / SEED.format("pgd", 2, "robustness")
    record = read_record(rows)
    record.masking.accuracies = [0.5, 0.4]
    rows.with_suffix(".json").write_text(record.model_dump_json())
    table, _, html = tabulate(made_up, f"audit_cifar10_{kind}")
    assert set(table["flags"]["mirp"]) == {""}
    assert "PGD-7†" in html and "seed 2, 40% of the images withstand" in html


def test_the_duel_pairs_images_and_not_positions(made_up):
    def ten_more_fooled(rows):
        fooled = rows.image < np.where(rows.variant == "momentum", 30, 20)
        return rows.assign(predicted=rows.label + fooled).sample(frac=1, random_state=0)

    rewrite(made_up, SEED.format("pgd", 0, "duel"), ten_more_fooled)
    table = tabulate(made_up, "audit_cifar10_duel", "attack")[0]
    assert table.value["momentum", "pgd", "difference"] == -20
    alike = table.loc[("momentum_as_in_mirp", "pgd", "difference")]
    assert (alike.low, alike.high) == (0, 0)


def test_each_item_needs_only_the_files_that_it_declares(made_up, tmp_path):
    for item in audited(made_up.config):
        alone = MadeUp(made_up.config, tmp_path / item.name)
        for file in files_of(item):
            (alone.results / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(made_up.results / file, alone.results / file)
        (drawn if item.draw else tabulate)(alone, item.name)


@pytest.mark.parametrize("scale", ["demo", "paper"])
def test_the_items_read_only_runs_that_the_audit_plans(scale):
    config = configured(scale=scale)
    planned = {location for part in ledger_runs(config).values() for location in part}
    read = {location for item in audited(config) for location in item.locations}
    assert read and read <= planned


def test_a_part_that_is_off_has_no_items(original):
    assert not any("audit_pets" in name for name in report_items(original.config))
    assert not audited(configured(audit=None))


@pytest.mark.parametrize("scale", ["demo", "paper"])
def test_the_browsers_captions_name_stand_ins(scale):
    config = configured(scale=scale)
    runs = plan(config)
    for name, item in report_items(config).items():
        stand_in = scale == "demo" and name not in config.toy
        assert ("stand in for" in browser_caption(item, config, runs)) == stand_in, name
