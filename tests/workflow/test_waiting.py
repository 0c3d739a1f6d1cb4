"""What a user sees while a run goes on, the order of its jobs, and the warm process."""

import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from checkouts import Checkout
from report.made_up_runs import configured

from advrepro.data.extent import extent_of
from advrepro.papers.catalogue import plan
from advrepro.workflow.forecast import Task, roughly, wall_seconds

DIGITS = {"data": {"train_images": 100, "test_images": 20}, "recipe": {"epochs": 1}}
ONLY = {"cw": None, "pgd": None, "fogdm": None, "gsdm": None, "deepfool": None}
ATTACK = """
import os, pathlib, signal, time, warnings

def attack(model, images, labels, then):
    pathlib.Path("started").write_text(str(os.getpid()))
    print("chatter")
    if then == "warn":
        warnings.warn("mind the gap")
    if then == "fail":
        raise ValueError("my own message")
    if then == "die":
        os.kill(os.getpid(), signal.SIGKILL)
    time.sleep({"wait": 60, "pause": 1}.get(then, 0))
    return images
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Checkout(tmp_path_factory.mktemp("waiting"), audit=None)
    (project.root / "own.py").write_text(ATTACK)
    return project


def attacked(then):
    mine = {"kind": "own", "code": "own.py:attack", "arguments": {"then": then}}
    return {"mnist": DIGITS | {"attacks": ONLY | {"mine": mine}}}


def test_each_job_gets_a_line_and_keeps_its_chatter_to_its_log(project):
    output = project.run("fogdm_table2", **attacked("warn"))
    lines = re.findall(r"^\[(\d)/(\d)\] (\w+) (\S+) \(\d+ s\)(; about .* left)?$", output, re.M)
    assert [line[2] for line in lines] == ["prepare", "victim", "attack", "table"]
    assert [bool(line[4]) for line in lines] == [True, True, True, False]
    assert "chatter" not in output and "Warning: mind the gap" in output
    assert "chatter" in (project.results / "logs/attack/mnist/attacks/mine.log").read_text()
    assert "chatter" in project.run("fogdm_table2", "-p", **attacked("nothing"))


@pytest.mark.parametrize(("then", "words"), [("fail", "my own message"), ("die", "was killed")])
def test_a_failures_own_message_comes_last(project, then, words):
    output = project.run("fogdm_table2", fails=True, **attacked(then))
    assert words in "".join(output.splitlines()[-2:])


def is_running(process):
    stat = Path(f"/proc/{process}/stat")
    return stat.exists() and stat.read_text().rpartition(")")[2].split()[0] != "Z"


def start_until_the_attack(project, then, **options):
    """The run, and the id of the attack's process."""
    (started := project.root / "started").unlink(missing_ok=True)
    run = project.start("fogdm_table2", **attacked(then), **options)
    while not (started.exists() and started.read_text()):
        assert run.poll() is None, run.communicate()[0]
        time.sleep(0.05)
    return run, int(started.read_text())


def test_a_run_that_ignores_ctrl_c_keeps_its_jobs(project):
    run, _ = start_until_the_attack(project, "pause", on_interrupt=signal.SIG_IGN)
    os.killpg(run.pid, signal.SIGINT)
    output, _ = run.communicate(timeout=60)
    assert run.returncode == 0, output


@pytest.mark.skipif(sys.platform != "linux", reason="jobs are forked only there")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_no_job_or_warm_process_outlives_a_run(project, number):
    run, job = start_until_the_attack(project, "wait")
    warm = int(Path(f"/proc/{job}/stat").read_text().rpartition(")")[2].split()[1])
    assert "advrepro.jobs.warm" in Path(f"/proc/{warm}/cmdline").read_text()
    os.killpg(run.pid, number)
    output, _ = run.communicate(timeout=30)
    assert output.endswith("The same command resumes.\n") == (number == signal.SIGINT), output
    time.sleep(0.5)
    assert not is_running(job) and not is_running(warm)
    project.run("--unlock")


def test_the_papers_items_are_scheduled_before_the_audit(tmp_path):
    order = re.findall(
        r"log: \S+/logs/(\S+)\.log\n(?:.*\n){1,5}?    priority: (\d)", Checkout(tmp_path).run("-n")
    )
    priorities = {name: int(priority) for name, priority in order}
    assert priorities["attack/pets/attacks/cw"] > priorities["victim/mnist_retrained1"]
    assert priorities["table/mirp_table1"] > priorities["adversarial_training/cifar10/pgd3/seed0"]
    assert "contender/audit/mnist/budgets/cw" not in priorities  # which has none


def estimate(project, *arguments):
    command = [sys.executable, "-c", "from advrepro.cli import main; main()", "--estimate"]
    return subprocess.run(
        [*command, *arguments], cwd=project.root, env=project.env, capture_output=True, text=True
    )


def test_an_estimate_runs_nothing_and_a_bad_setting_is_named(tmp_path):
    project = Checkout(tmp_path)
    done = estimate(project, "fogdm_table2", "--cores", "2", "--config", "scale=paper")
    assert re.match(r"10 jobs would take about \d+ \w+ on 2 cores", done.stdout), done
    assert not (tmp_path / "results").exists() and not (tmp_path / "data").exists()
    refused = estimate(project, "--config", "scale=huge")
    assert refused.returncode and "huge" in refused.stderr


def test_the_work_of_a_run_is_what_its_settings_say():
    config = configured(scale="paper")
    runs, images = plan(config), extent_of(config.experiment("cifar10").data, Path())
    probe = 500 * 10
    trained = runs["runs/cifar10/mirp/seed0/training"].work(images)
    assert trained.gradients == 30 * (50_000 * (3 + 1.5) + probe)
    mnist = extent_of(config.experiment("mnist").data, Path())
    assert runs["runs/mnist/attacks/cw"].work(mnist).gradients == 1000 * 100
    assert all(run.work(images).gradients for run in runs.values() if hasattr(run, "training"))


def test_jobs_share_the_cores_but_a_long_one_sets_the_pace():
    short, long, on_gpu = (Task("", 1, gpu, None, None) for gpu in (False, False, True))
    assert wall_seconds([(short, 10)] * 8, cores=4, gpus=0) == 20
    assert wall_seconds([(short, 10), (long, 300)], cores=4, gpus=0) == 300
    assert wall_seconds([(on_gpu, 100)] * 6, cores=16, gpus=2) == 300
    assert [roughly(x) for x in (0, 62, 3000, 1e6)] == [
        "5 seconds",
        "65 seconds",
        "50 minutes",
        "12 days",
    ]
