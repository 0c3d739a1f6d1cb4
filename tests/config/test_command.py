"""The `advrepro` command, and config files as people save them."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from advrepro import cli
from advrepro.config.load import load
from advrepro.config.nested import merge, shipped

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    (tmp_path / "my work").mkdir()
    monkeypatch.chdir(tmp_path / "my work")


def advrepro(*arguments):
    command = [sys.executable, "-c", "from advrepro.cli import main; main()", *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


def refusal(monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", ["advrepro", *arguments])
    with pytest.raises(SystemExit) as stopped:
        cli.main()
    return str(stopped.value)


def test_help_lists_the_targets_and_writes_nothing():
    shown = advrepro("--help")
    assert {"all", "fogdm_figure1..9", "mirp_table1..4", "autoattack"} <= set(shown.split())
    assert not list(Path().iterdir())


def test_the_written_config_changes_nothing_until_edited_and_is_never_overwritten(monkeypatch):
    cli.write_config(path := Path("mine.yaml"))
    text = path.read_text()
    assert load(merge(shipped(), yaml.safe_load(text))) == load(shipped())

    edited = re.sub(r"(?m)^# ", "", text.partition("\n\n")[2])
    config = load(merge(shipped(), yaml.safe_load(edited)))
    assert config.pets.data.source == "folder" and "pgd2" in config.tables["mirp_table1"].methods

    path.write_text(edited)
    assert "File exists" in refusal(monkeypatch, "--write-config", "mine.yaml")
    assert path.read_text() == edited


def test_a_sweep_saved_on_windows_and_an_override_reach_the_jobs():
    text = (EXAMPLES / "sweep.yaml").read_text()
    Path("my sweep.yaml").write_text(text, encoding="utf-8-sig", newline="\r\n")
    options = ["--configfile", "my sweep.yaml", "--config", "methods={mirp: {radius: [4/255]}}"]
    plan = advrepro("fogdm_table2", "mirp_table4", "--dry-run", "--printshellcmds", *options)
    assert "runs/mnist/attacks/fogdm_order_1.5_steps_20.csv" in plan
    assert "runs/cifar10/mirp_decay_0.3_radius_4_255/seed1/robustness.csv" in plan
    assert f'"radius":{4 / 255}' in plan


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("scale: demo".encode("utf-16"), "Save it again as UTF-8"),
        (b"pets:\n\tcompile: true", r"(?s)spaces only.*line 2"),
        (b"# nothing yet", "holds no settings"),
        (b"pets:\n  data: {size: 8}\n  compile: true\n  data: {}", "`data` is on line 2 .* line 4"),
    ],
)
def test_a_fault_in_a_file_is_named(monkeypatch, content, message):
    Path("mine.yaml").write_bytes(content)
    assert re.search(message, refusal(monkeypatch, "--dry-run", "--configfile", "mine.yaml"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--config", "cifar10.recipe.rate=1e-3"], "'cifar10={recipe: {rate: 1e-3}}'"),
        (["--config", "scale=small", "mirp"], "Put targets before --config"),
        (["--configfile", "absent.yaml"], "--configfile absent.yaml: No such file"),
    ],
)
def test_a_fault_on_the_command_line_is_named(monkeypatch, arguments, message):
    assert message in refusal(monkeypatch, "--dry-run", *arguments)
