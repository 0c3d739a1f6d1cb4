"""Naming, loading and fingerprinting a user's code."""

import math
import shutil
import sys

import pytest
from pydantic import TypeAdapter, ValidationError

from advrepro.core.errors import InputError
from advrepro.core.user_code import Arguments, CodeReference, fingerprint, load

MAIN = "from beside_mine import twice\n\ndef mine(x):\n    return twice(x)\n"
checked = TypeAdapter(CodeReference).validate_python


@pytest.fixture
def folder(tmp_path, monkeypatch):
    folder = tmp_path / "my code"
    folder.mkdir()
    (folder / "main_of_mine.py").write_text(MAIN, encoding="utf-8-sig", newline="\r\n")
    (folder / "beside_mine.py").write_text("def twice(x):\n    return 2 * x\n")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.chdir(folder)
    return folder


@pytest.mark.parametrize("where", ["~/my code/main_of_mine.py", "main_of_mine.py", "main_of_mine"])
def test_code_loads_and_its_fingerprint_follows_real_edits(folder, where):
    reference = checked(f"{where}:mine")
    assert load(reference)(4) == 8
    before = fingerprint(reference)
    (folder / "unused.py").write_text("x = 1")
    (folder / "main_of_mine.py").write_text(f'"""Words."""\n# More.\n{MAIN}')
    assert fingerprint(reference) == before
    (folder / "beside_mine.py").write_text("def twice(x):\n    return x + x\n")
    assert fingerprint(reference) != before


def test_relative_imports_in_a_package_are_followed(folder):
    (package := folder / "pack_of_mine").mkdir()
    (package / "a.py").write_text("from . import b\ndef f(): ...")
    (package / "b.py").write_text("from .c import x")
    (package / "c.py").write_text("x = 1")
    before = fingerprint("pack_of_mine.a:f")
    (package / "c.py").write_text("x = 2")
    assert fingerprint("pack_of_mine.a:f") != before


def test_neither_the_reference_nor_the_fingerprint_holds_the_folder(folder, monkeypatch):
    assert checked(f"{folder}/main_of_mine.py:mine") == "main_of_mine.py:mine"
    before = fingerprint("main_of_mine.py:mine")
    monkeypatch.chdir(shutil.copytree(folder, folder.with_name("moved")))
    assert fingerprint("main_of_mine.py:mine") == before
    assert checked(f"{folder}/main_of_mine.py:mine") == "~/my code/main_of_mine.py:mine"


@pytest.mark.parametrize(
    ("reference", "message"),
    [
        ("main_of_mine.py", "should be path/to/file.py:name"),
        ("absent.py:mine", "there is no file .*my code/absent.py"),
        ("absent_package.attacks:mine", "no package 'absent_package'. Install it"),
        ("main_of_mine.py:mien", "has no 'mien'. Did you mean 'mine'"),
        ("broken.py:mine", "broken.py, line 2"),
    ],
)
def test_a_bad_reference_is_refused_without_running_it(folder, reference, message):
    (folder / "broken.py").write_text("x = 1\ndef mine(:\n")
    with pytest.raises(ValidationError, match=message):
        checked(reference)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("import absent_package", "at bad.py, line 1: .*'absent_package'. Install it"),
        ("raise SystemExit(2)", "exits when it is imported"),
        ("mine = 3", "not a function"),
    ],
)
def test_a_file_that_cannot_load_says_why(folder, text, message):
    (folder / "bad.py").write_text(text)
    with pytest.raises(InputError, match=message):
        load("bad.py:mine")


def test_arguments_mean_what_was_typed_and_survive_json():
    adapter = TypeAdapter(Arguments)
    typed = {"a": ["8/255", "1e-3", "10", "False", ".inf"], "b": {"c": ["L2", "inf", "007"]}}
    meant = {"a": [8 / 255, 0.001, 10, False, math.inf], "b": typed["b"]}
    assert repr(adapter.validate_python(typed)) == repr(meant)
    assert repr(adapter.validate_json(adapter.dump_json(meant))) == repr(meant)
