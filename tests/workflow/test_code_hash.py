"""The fingerprint follows every way in which one piece of code can name another."""

import pytest

from advrepro.core import code_hash as hashing

USED = "def helper():\n    return LIMIT\nLIMIT = 1\nUNUSED = 5\n"


@pytest.fixture
def fingerprint(tmp_path, monkeypatch):
    def forget():
        hashing._find.cache_clear()
        hashing._read.cache_clear()

    def of(job, library, **options):
        package = tmp_path / "advrepro"
        package.mkdir(exist_ok=True)
        (package / "__init__.py").write_text("from advrepro.library import helper")
        (package / "job.py").write_text(job)
        (package / "library.py").write_text(library)
        forget()
        return hashing.code_hash("advrepro.job", **options)

    monkeypatch.setattr(hashing, "SOURCE", tmp_path)
    yield of
    forget()


@pytest.mark.parametrize(
    ("job", "by_name"),
    [
        ("from advrepro.library import helper as other", True),
        ("from .library import helper", True),
        ("from advrepro import helper", True),
        ("def main():\n    from advrepro.library import helper", True),
        ("from advrepro import library", False),
        ("import advrepro.library", False),
        ("from advrepro.library import *", False),
    ],
)
def test_an_import_is_followed(fingerprint, job, by_name):
    before = fingerprint(job, USED)
    assert fingerprint(job, USED.replace("LIMIT = 1", "LIMIT = 2")) != before
    assert (fingerprint(job, USED.replace("UNUSED = 5", "UNUSED = 6")) == before) == by_name


@pytest.mark.parametrize(
    "addition",
    ["LIMIT = 2", "LIMIT += 1", "LIMIT, other = 2, 3", "if UNUSED:\n    LIMIT = 2", "print()"],
)
def test_what_runs_on_import_counts(fingerprint, addition):
    job = "from advrepro.library import helper"
    assert fingerprint(job, USED + addition) != fingerprint(job, USED)


def test_another_librarys_function_counts_by_its_name(fingerprint):
    job, library = "from advrepro.library import helper", "from math import {} as f\nhelper = f"
    assert fingerprint(job, library.format("sin")) != fingerprint(job, library.format("cos"))


def test_a_name_can_be_left_out(fingerprint):
    job, without = "from advrepro.library import helper", ["advrepro.library.LIMIT"]
    edited = USED.replace("LIMIT = 1", "LIMIT = 2")
    assert fingerprint(job, edited, without=without) == fingerprint(job, USED, without=without)
