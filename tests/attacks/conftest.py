import pytest

from advrepro.attacks.speed import copies


@pytest.fixture(autouse=True)
def as_if_the_call_were_long(request, monkeypatch):
    """Toy models never repay a faster copy, which these tests would then leave untried."""
    if "test_call_sizes" not in request.node.nodeid:
        monkeypatch.setattr(copies, "repays", lambda *_: True)
