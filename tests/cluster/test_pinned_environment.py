"""The files in envs/ agree with pyproject.toml. If they do not, run envs/export."""

import re
import tomllib

import yaml
from cluster_runs import ROOT
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
PROJECT = PYPROJECT["project"]
WANTED = {canonicalize_name(r.name): r for r in map(Requirement, PROJECT["dependencies"])}
TEXT = (ROOT / "envs/requirements.txt").read_text()
# Each pin, and the indented lines under it: its hashes, and what needs it.
PINS = re.findall(r"^(\w.*) \\\n((?: .*\n)+)", TEXT, re.MULTILINE)


def needed_by(notes: str) -> set[str]:
    return set(notes.partition("# via")[2].replace("#", "").split())


def test_the_pins_were_made_for_exactly_these_dependencies():
    direct = {Requirement(pin).name for pin, notes in PINS if "advrepro" in needed_by(notes)}
    assert direct == set(WANTED)


def test_each_pin_is_a_version_that_the_project_allows():
    for pin in (Requirement(pin) for pin, _ in PINS):
        (exactly,) = pin.specifier
        assert exactly.operator == "=="
        assert pin.name not in WANTED or exactly.version in WANTED[pin.name].specifier, pin


def test_the_checkout_has_the_pinned_pytorch_and_the_wheel_a_range():
    checkout = PYPROJECT["tool"]["uv"]["constraint-dependencies"]
    assert checkout == [pin for pin, _ in PINS if pin.startswith("torch")]
    assert "2.11.0+cu126" in WANTED["torch"].specifier
    assert "0.26.0+cu126" in WANTED["torchvision"].specifier


def test_a_python_that_pytorch_has_no_wheel_for_is_refused():
    assert "3.15.0" not in SpecifierSet(PROJECT["requires-python"])


def test_macos_is_asked_for_nothing_of_nvidias():
    macos = {"sys_platform": "darwin", "platform_system": "Darwin", "platform_machine": "arm64"}
    pins = [Requirement(pin) for pin, _ in PINS]
    names = [pin.name for pin in pins if not pin.marker or pin.marker.evaluate(macos)]
    assert "torch" in names
    assert [name for name in names if name.startswith(("nvidia", "cuda", "triton"))] == []


def test_no_development_tool_and_no_address_is_pinned():
    assert [pin for pin, notes in PINS if not needed_by(notes)] == []
    assert "://" not in TEXT


def test_conda_gets_the_same_pins_and_a_supported_python():
    python, _, pip = yaml.safe_load((ROOT / "envs/environment.yaml").read_text())["dependencies"]
    assert pip["pip"] == [pin for pin, _ in PINS]
    assert python.removeprefix("python=") in SpecifierSet(PROJECT["requires-python"])
