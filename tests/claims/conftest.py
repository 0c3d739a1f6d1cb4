import pytest
from claims.faithful_runs import Faithful
from report.made_up_runs import configured

from advrepro.analysis import intervals


@pytest.fixture(scope="session")
def world(tmp_path_factory):
    """Every run of the paper scale. A test that changes one works on a copy in memory."""
    made = Faithful(configured(scale="paper"), tmp_path_factory.mktemp("world"), full_size=True)
    made.everything()
    return made


@pytest.fixture
def few_resamples(monkeypatch):
    monkeypatch.setattr(intervals, "RESAMPLES", 100)
