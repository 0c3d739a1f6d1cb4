import shutil

import numpy as np
import pytest
from made_up_runs import MadeUp, configured, drawn, files_of, item_of

from advrepro.jobs import figure as figure_job
from advrepro.papers.fogdm.grids import amplification, as_difference, as_picture
from advrepro.papers.mirp.items import CURVES

pytestmark = pytest.mark.filterwarnings("error")


def texts(made_up, name):
    return [text.get_text() for axes in drawn(made_up, name).axes for text in axes.texts]


@pytest.fixture(scope="module")
def made_up(tmp_path_factory):
    made_up = MadeUp(configured(), tmp_path_factory.mktemp("runs"))
    made_up.papers()
    return made_up


@pytest.mark.parametrize("name", ["fogdm_figure5", "fogdm_figure6", "fogdm_figure8", CURVES])
def test_the_declared_files_alone_give_the_same_bytes(made_up, tmp_path, monkeypatch, name):
    copy = tmp_path / "copy"
    for file in files_of(item_of(name, made_up.config)):
        (copy / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(made_up.results / file, copy / file)
    written = []
    for time, results in enumerate((made_up.results, copy)):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", str(time))
        files = tmp_path / "figure.pdf", tmp_path / "figure.png"
        figure_job.main(item_of(name, made_up.config), results, *files)
        written.append([file.read_bytes() for file in files])
    assert written[0] == written[1]


def test_a_descent_says_where_it_ends_or_overflows(made_up):
    assert texts(made_up, "fogdm_figure1")[0] == "ends at (−4.8, −0.884)"
    assert texts(made_up, "fogdm_figure5")[2] == "overflows at step 39"


def test_figure_7_draws_the_listed_orders_and_states_each_factor(made_up):
    found = texts(made_up, "fogdm_figure7")
    orders = made_up.config.order_sweep.orders
    assert [text for text in found if "α" in text] == [f"α = {order}" for order in orders]
    assert sum(text.startswith("×") for text in found) == len(orders)


def test_images_keep_a_fixed_scale():
    image = np.array([[[-0.7, 0.2, 0.4, 1.7]]])
    assert as_picture(image)[0, :, 0].tolist() == [0, 0.2, 0.4, 1]
    assert as_difference(np.array([-1.0, 0, 0.5]).reshape(3, 1, 1)).ravel().tolist() == [
        0,
        0.5,
        0.75,
    ]


@pytest.mark.parametrize(("size", "factor"), [(0, 1), (2 / 255, 100), (48 / 255, 5), (1.7, 1)])
def test_amplification_fills_the_range_without_leaving_it(size, factor):
    assert amplification(np.array([-size, size])) == factor


def test_many_methods_are_drawn_in_pages_that_leave_none_out():
    config = configured(mnist={"attacks": {"pgd": {"steps": list(range(1, 201))}}})
    item = item_of("fogdm_figure9", config)
    pages = item.pages()
    assert [entry for page in pages for entry in page.entries] == list(item.entries)
    assert {len(page.entries) for page in pages} == {12}
