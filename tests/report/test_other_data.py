"""Images that are not a paper's get neither its numbers nor its dataset's name."""

import pandas as pd
import pytest
from docutils.core import publish_doctree
from made_up_runs import PAPER, MadeUp, configured, item_of

from advrepro.jobs import table as table_job
from advrepro.papers.catalogue import plan
from advrepro.papers.ledger import ledger
from advrepro.report.browser import browser_caption
from advrepro.report.tabulate import read_table

BIRDS = {"source": "folder", "path": "birds", "title": "Garden birds"}
SMALL_AUDIT = {"mnist": {"budgets": [10]}, "pets": {"budgets": [10]}}


def outputs(made_up, name):
    files = [made_up.results / f"table.{suffix}" for suffix in ("csv", "tex", "html")]
    item = item_of(name, made_up.config)
    table_job.main(item, made_up.results, PAPER / "published.csv", *files)
    texts = [file.read_text(encoding="utf-8") for file in files[1:]]
    return read_table(files[0]), [*texts, browser_caption(item, made_up.config, made_up.planned)]


@pytest.fixture(scope="module")
def birds(tmp_path_factory):
    data = {name: {"data": BIRDS} for name in ("pets", "mnist", "cifar10", "cifar100")}
    made_up = MadeUp(configured(audit=SMALL_AUDIT, **data), tmp_path_factory.mktemp("runs"))
    made_up.everything()
    return made_up


@pytest.mark.parametrize(
    "name",
    [
        *("fogdm_table1", "fogdm_table2", "mirp_table1", "mirp_table2"),
        *("audit_pets_ways", "audit_mnist_retrained", "audit_cifar10_training"),
    ],
)
def test_a_folder_has_its_own_title_and_no_published_number(birds, name, monkeypatch):
    monkeypatch.setattr("advrepro.analysis.intervals.RESAMPLES", 10)
    table, texts = outputs(birds, name)
    assert table.published.isna().all() and table.value.notna().any()
    for text in texts:
        assert "on Garden birds" in text
        assert not any(word in text for word in ("Pets", "MNIST", "CIFAR", "ublished"))


def test_one_real_dataset_does_not_pass_for_another(tmp_path):
    made_up = MadeUp(configured(scale="small", cifar100={"data": {"source": "cifar10"}}), tmp_path)
    made_up.papers()
    table, texts = outputs(made_up, "mirp_table2")
    assert table.published.isna().all()
    assert not any("CIFAR-100" in text for text in texts)
    assert "training on CIFAR-10." in texts[-1]
    assert 50.59 in set(outputs(made_up, "mirp_table1")[0].published)


def test_the_ledger_sets_no_number_beside_a_claim_about_other_data(birds):
    locations = [
        path.relative_to(birds.results).with_suffix("").as_posix()
        for path in birds.results.glob("runs/cifar100/**/*.json")
    ]
    own, copied = (
        ledger(birds.results, locations, PAPER, "training", copies) for copies in ([], ["cifar100"])
    )
    claims = copied.published.str.contains("28.22")
    assert claims.any() and (copied.measured[claims] != "").all()
    assert not own.published.str.contains("28.22").any()
    assert set(pd.concat([own.measured, own.beside])) == {""}
    assert own.reason[claims].str.contains("other data").all()


def test_a_title_is_plain_text_in_the_browsers_caption():
    title = "a** `b`_ <i> |c| https://d.org e@f.org \\ ε_"
    config = configured(pets={"data": BIRDS | {"title": title}})
    caption = browser_caption(item_of("fogdm_table1", config), config, plan(config))
    tree = publish_doctree(caption)
    assert tree.astext().count(title) == 2 and "<i>" not in caption
    assert {node.tagname for node in tree.findall()} == {"document", "paragraph", "strong", "#text"}
