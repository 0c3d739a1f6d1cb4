"""What each kind of change reruns, by dry runs over the whole demo. None may import torch."""

import re
import shutil
import subprocess
import sys
from fnmatch import fnmatch

import pytest
from checkouts import Checkout
from report.made_up_runs import MadeUp, configured

SOURCE = "src/advrepro/"
STUDIES = "audit/studies/*"
WITH_DEEPFOOL = ["audit/studies/pets_*", "audit/studies/mnist_[!v]*"]  # all but mnist_variants


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A project that Snakemake believes it has built. Its runs are made up, and the rest empty."""
    project = Checkout(tmp_path_factory.mktemp("a project"))
    project.forbid_torch()
    MadeUp(configured(device="cpu"), project.results).everything()
    for name in project.pending():
        (project.results / name).parent.mkdir(parents=True, exist_ok=True)
        (project.results / name).touch()
    project.run("--touch")
    return project


def runs(plan):
    return {name.removeprefix("runs/") for name in plan if name.startswith("runs/")}


def existing_runs(project, *patterns):
    folder = project.results / "runs"
    locations = {str(path.relative_to(folder).with_suffix("")) for path in folder.rglob("*.csv")}
    return {
        location
        for location in locations
        if any(fnmatch(location, pattern) for pattern in patterns)
    }


def plan_after_editing(project, module, definition):
    """Give a function or a class one more statement."""
    path = project.root / SOURCE / module
    with project.restoring(path):
        lines = path.read_text().splitlines(keepends=True)
        start = next(n for n, line in enumerate(lines) if line.startswith(definition))
        body = next(n for n in range(start, len(lines)) if lines[n].endswith(":\n")) + 1
        path.write_text("".join([*lines[:body], "    pass\n", *lines[body:]]))
        return project.plan()


def test_comments_docstrings_and_layout_rerun_nothing(project):
    modules = list((project.root / SOURCE).rglob("*.py"))
    with project.restoring(*modules):
        for path in modules:
            text = path.read_text().replace('"""', '"""Reworded. ', 1)
            path.write_text("# A comment.\n" + text.replace("\n\n\n", "\n\n"))
        assert project.plan() == set()


def test_a_reworded_message_and_a_moved_module_rerun_no_run(project):
    modules = list((project.root / SOURCE).rglob("*.py"))
    old, new = (project.root / SOURCE / f"attacks/{name}.py" for name in ("rows", "moved"))
    with project.restoring(*modules):
        for path in modules:
            text = re.sub(r'(raise \w+\(\s*f?"|log\.info\(")', r"\1Reworded: ", path.read_text())
            path.write_text(text.replace("attacks.rows", "attacks.moved"))
        old.rename(new)
        try:
            assert runs(project.plan()) == set()
        finally:
            new.unlink()


def test_the_papers_text_reruns_only_typesetting(project):
    with project.restoring(main := project.root / "paper/main.typ"):
        main.write_text(main.read_text() + "\nOne more sentence.\n")
        assert project.plan() == {"paper", "claims"}  # claims.html


def test_an_edit_to_a_plot_redraws_and_runs_nothing(project):
    plan = plan_after_editing(project, "papers/fogdm/grids.py", "def ")
    assert "figures/fogdm_figure6" in plan
    assert {name.split("/")[0] for name in plan} == {"figures", "paper", "claims"}


@pytest.mark.parametrize(
    ("module", "definition", "rerun"),
    [
        ("attacks/penalty.py", "class GSDM(", ["*/gsdm", "*/optimisers/sign", STUDIES]),
        ("attacks/deepfool.py", "class DeepFool(", ["*/deepfool", *WITH_DEEPFOOL]),
        # The probe during training only watches, so no network is trained again.
        ("attacks/pgd.py", "class PGD(", ["*/pgd", "*/robustness", "*/duel", STUDIES]),
        ("models/checks.py", "def check_finite(", []),
        ("training/adversary.py", "def perturb(", ["cifar*"]),
        ("training/optimiser.py", "class Optimiser", ["cifar*", "mnist*", "pets*", "audit/[!t]*"]),
    ],
)
def test_an_edit_reruns_the_runs_that_use_it(project, module, definition, rerun):
    assert runs(plan_after_editing(project, module, definition)) == existing_runs(project, *rerun)


def test_a_new_kind_of_attack_reruns_no_other(project):
    settings, attacks = SOURCE + "attacks/settings.py", SOURCE + "attacks/penalty.py"
    with project.restoring(settings, attacks):
        mine = 'class MySettings(PenaltySettings):\n    kind: Literal["mine"] = "mine"\n'
        project.edit(settings, "class CWSettings", mine + "class CWSettings")
        project.edit(settings, "| GSDMSettings", "| MySettings | GSDMSettings")
        project.edit(settings, '"cw": "', '"mine": "advrepro.attacks.penalty.Mine", "cw": "')
        project.edit(attacks, "class CW(", "class Mine(Penalty): ...\nclass CW(")
        plan = project.plan(mnist={"attacks": {"mine": {"kind": "mine"}}})
    assert runs(plan) == {"mnist/attacks/mine", "audit/mnist/budgets/mine"}


def test_an_attacks_setting_reruns_it_and_what_shows_it(project):
    plan = project.plan(mnist={"attacks": {"cw": {"c": 3.5}}})
    assert runs(plan) == existing_runs(project, "mnist/attacks/cw", "audit/studies/mnist_*")
    assert {name for name in plan if not name.startswith(("runs/", "images/"))} == {
        "tables/fogdm_table2",
        "tables/audit_mnist_ways",
        "tables/audit_mnist_retrained",
        "figures/fogdm_figure9",
        "figures/overview_reproduced",
        "figures/overview_corrected",
        "claims",
        "paper",
    }


def test_settings_of_a_method_and_of_an_evaluation_rerun_their_own_runs(project):
    methods = {"fgsm": {"step": 1.1}, "mirp": {"title": "Renamed"}}
    plan = project.plan(methods=methods, cifar100={"evaluation": {"steps": 7}})
    assert runs(plan) == existing_runs(project, "cifar*/fgsm/*", "cifar100/*/robustness")


def test_another_dataset_reruns_its_own_experiment(project):
    plan = project.plan(mnist={"data": {"train_images": 999}})
    assert {name[:12] for name in plan if name.startswith("images/")} == {"images/mnist"}
    assert runs(plan) == existing_runs(project, "*mnist*")


def test_a_new_seed_reruns_no_other(project):
    controls = existing_runs(project, "*/pgd3/*", "*/n_fgsm/*", "*/duel")  # these have audit.seeds
    first = existing_runs(project, "*/seed0/*") - controls
    like_the_first = {location.replace("seed0", "seed5") for location in first}
    assert runs(project.plan(training_seeds=[0, 5])) == like_the_first


def test_a_new_method_reruns_no_other(project):
    methods = {"mine": {"steps": 2, "step": 1, "start": "zero"}}
    plan = project.plan(methods=methods, tables={"mirp_table4": {"methods": ["mirp", "mine"]}})
    assert runs(plan) == {"cifar10/mine/seed0/training", "cifar10/mine/seed0/robustness"}
    assert {name for name in plan if name.startswith("tables/")} == {"tables/mirp_table4"}


def test_a_current_run_can_be_forced(project):
    cw = "results/demo/runs/mnist/attacks/cw.csv"
    assert runs(project.plan("--forcerun", cw)) == {"mnist/attacks/cw"}
    assert runs(project.plan("--forcerun", "duel")) == existing_runs(project, "*/duel")
    assert runs(project.plan("--forceall")) == existing_runs(project, "*")


def test_a_deleted_figure_is_one_job(project):
    with project.restoring(figure := project.results / "figures/fogdm_figure6.pdf"):
        figure.unlink()
        assert project.plan("fogdm_figure6") == {"figures/fogdm_figure6"}


def test_one_item_from_nothing_plans_only_what_it_needs(tmp_path):
    assert Checkout(tmp_path).plan("fogdm_figure7") == {
        "images/pets",
        "weights/pets",
        "runs/pets/victim",
        "runs/pets/order_sweep",
        "figures/fogdm_figure7",
    }


def test_the_runs_alone_are_enough_for_the_whole_report(project, tmp_path):
    laptop = Checkout(tmp_path)
    shutil.copytree(project.results / "runs", laptop.results / "runs", copy_function=shutil.copy)
    assert {name.split("/")[0] for name in laptop.plan()} == {
        "figures",
        "tables",
        "paper",
        "claims",
    }


def test_a_bad_setting_stops_the_run_before_any_job(tmp_path):
    project = Checkout(tmp_path)
    output = project.run(fails=True, mnist={"recipe": {"epoch": 1}})
    assert "mnist.recipe.epoch: unknown key. Did you mean 'epochs'?" in output
    assert not project.results.exists()


def test_the_reports_jobs_import_no_torch(project):
    def imports(jobs):
        code = "import " + ", ".join(f"advrepro.jobs.{job}" for job in jobs)
        command = [sys.executable, "-c", code]
        return subprocess.run(command, env=project.env, capture_output=True, text=True)

    assert imports(["table", "figure", "typeset"]).returncode == 0
    assert "torch was imported" in imports(["train"]).stderr
