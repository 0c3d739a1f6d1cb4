"""A list in place of a number."""

from pathlib import Path

import pytest
import yaml

from advrepro.config.load import load
from advrepro.config.nested import merge, shipped
from advrepro.config.sweeps import expand
from advrepro.core.errors import InputError

EXAMPLES = Path(__file__).parents[2] / "examples"


def with_settings(text):
    return load(merge(shipped(), yaml.safe_load(text)))


def test_the_example_gives_a_named_and_titled_row_for_each_combination():
    attacks = with_settings((EXAMPLES / "sweep.yaml").read_bytes()).mnist.attacks
    fogdm = {n: (a.title, a.order, a.steps) for n, a in attacks.items() if a.kind == "fogdm"}
    assert fogdm == {
        "fogdm_order_1.5_steps_20": ("FOGDM, order 1.5, steps 20", 1.5, 20),
        "fogdm_order_1.5_steps_100": ("FOGDM, order 1.5, steps 100", 1.5, 100),
        "fogdm_order_1.9_steps_20": ("FOGDM, order 1.9, steps 20", 1.9, 20),
        "fogdm": ("FOGDM, order 1.9, steps 100", 1.9, 100),
    }
    assert list(attacks)[:4] == ["cw", "pgd_radius_16_255", "pgd_radius_32_255", "pgd"]
    assert attacks["pgd_radius_16_255"].radius == 16 / 255


def test_adding_a_value_changes_no_other_row():
    def rows(rates):
        attacks = with_settings(f"mnist: {{attacks: {{gsdm: {{late: {{rate: {rates}}}}}}}}}")
        return {name: each.model_dump() for name, each in attacks.mnist.attacks.items()}

    unswept, one, three = rows(0.01), rows([0.002]), rows(["0.5", "2e-3", "0.01"])
    assert three.pop("gsdm_late_rate_0.5")["late"] == {"after": 7, "rate": 0.5}
    assert three == unswept | one


def test_every_list_of_methods_gets_a_swept_methods_rows_once():
    config = with_settings("""
        methods: {mirp: {decay: [0.3, 0.6]}}
        audit: {training: {cifar100: [fgsm, mirp]}}
        """)
    rows = ("mirp_decay_0.3", "mirp_decay_0.6")
    assert config.tables["mirp_table1"].methods == (*rows, "momentum", "fgsm", "pgd")
    assert config.tables["mirp_table4"].methods == config.autoattack.methods[:2] == rows
    assert config.audit.training["cifar100"] == ("fgsm", *rows)


def test_a_row_does_not_take_the_name_of_a_different_method():
    config = with_settings("methods: {mirp: {steps: 5, decay: [0.6]}}")
    assert [config.methods[name].steps for name in config.tables["mirp_table4"].methods] == [5, 3]


def test_the_audit_does_without_a_removed_method():
    config = with_settings("{methods: {pgd3: null}, audit: {training: {cifar10: [pgd3, mirp]}}}")
    assert config.audit.training["cifar10"] == ("mirp",)


def test_a_removed_method_leaves_every_table():
    config = with_settings("methods: {momentum: null}")
    assert config.tables["mirp_table1"].methods == ("mirp", "fgsm", "pgd")
    assert config.autoattack.methods == ("mirp", "fgsm", "pgd")


def test_the_order_figures_keep_their_attack():
    attacks = with_settings("pets: {attacks: {fogdm: {order: [1.2]}}}").pets.attacks
    assert attacks["fogdm"] == with_settings("{}").pets.attacks["fogdm"]
    assert attacks["fogdm_order_1.2"].order == 1.2


def test_a_list_among_arguments_is_swept_only_if_marked():
    arguments = {"betas": [0.9, 0.99], "norm": {"sweep": ["L2", "Linf"]}}
    settings, _ = expand({"methods": {"mine": {"arguments": arguments}}})
    assert {name: row["arguments"] for name, row in settings["methods"].items()} == {
        "mine_norm_l2": {"betas": [0.9, 0.99], "norm": "L2"},
        "mine_norm_linf": {"betas": [0.9, 0.99], "norm": "Linf"},
    }


MANY = {key: list(range(1, 1001)) for key in ("steps", "step", "decay")}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("seed: [0, 1]", r"`training_seeds: \[0, 1\]`"),
        ("cifar10: {radius: [4/255, 8/255]}", r"`methods: \{mirp: \{radius: \[4/255, 8/255\]\}\}`"),
        ("cifar10: {recipe: {epochs: [1, 2]}}", "epochs: takes one number. Only the settings"),
        ("methods: {mirp: {decay: [0.5, 1/2]}}", "methods.mirp.decay: a value is listed twice"),
        ("methods: {mirp: {start: [zero, uniform]}}", r"mirp\.start: .*\{sweep: "),
        ("methods: {mirp: {decay: []}}", "methods.mirp.decay: .*number"),
        ("methods: {mirp: {radius: [4/255, 8]}}", r"methods\.mirp\.radius: .*mean 8/255"),
        ("methods: {mirp: {decy: [1, 2]}}", r"valid:\n  methods\.mirp\.decy: unknown key.*$"),
        (f"methods: {{mirp: {MANY}}}", "1,000,000,000 comb"),
    ],
    ids=lambda text: text[:40],
)
def test_a_list_that_cannot_be_swept_is_explained(settings, message):
    with pytest.raises(InputError, match=message):
        with_settings(settings)
