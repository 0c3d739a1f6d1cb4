from pathlib import Path

import pytest
import yaml

from advrepro.config.as_typed import parse
from advrepro.config.load import load
from advrepro.core.errors import InputError

RAW = yaml.safe_load((Path(__file__).parents[2] / "config.yaml").read_bytes())


def with_settings(text):
    return load(RAW, parse(text))


def leaves(tree, path=()):
    if not isinstance(tree, dict):
        return {path}
    return {leaf for key, value in tree.items() for leaf in leaves(value, (*path, key))}


@pytest.mark.parametrize("scale", RAW["scales"])
def test_the_top_level_hides_no_setting_of_a_scale(scale):
    assert not leaves(RAW) & leaves(RAW["scales"][scale])
    assert with_settings(f"scale: {scale}").scale == scale


def test_a_users_setting_beats_the_scales_and_leaves_its_neighbours():
    recipe = with_settings("{scale: paper, cifar10: {recipe: {epochs: 3}}}").cifar10.recipe
    assert (recipe.epochs, recipe.batch_size) == (3, 128)


def test_values_mean_what_was_typed_even_as_strings():
    config = with_settings("""
        data_dir: ~/my data
        results_dir: 2025
        training_seeds: ['1', '2']
        cifar10:
          data: {train_images: 1e3}
          radius: 0.5/255
          recipe: {rate: 1e-3, epochs: '3', augment: 'false'}
          evaluation: {images: all}
        """)
    assert config.data_dir == Path.home() / "my data"
    assert (config.results_dir, config.cifar10.data.train_images) == (Path("2025"), 1000)
    assert config.training_seeds == (1, 2)
    assert config.cifar10.radius == pytest.approx(0.5 / 255)
    recipe = config.cifar10.recipe
    assert (recipe.rate, recipe.epochs, recipe.augment) == (0.001, 3, False)
    assert config.cifar10.evaluation.images is None


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("devise: cpu", "devise: unknown key. Did you mean 'device'"),
        ("scale: papr", "scale: 'papr' is not a scale. Did you mean 'paper'"),
        ("device: cuda0", "device: 'cuda0' is not allowed. Did you mean 'cuda'"),
        ("pets: {attacks: {cw: {stepz: 3}}}", "pets.attacks.cw.stepz: unknown key.* 'steps'"),
        ("pets: {attacks: {gsdm: {late: {aftr: 3}}}}", "gsdm.late.aftr: unknown key.* 'after'"),
        ("pets: {attacks: {new: {kind: fogd}}}", "pets.attacks.new.kind: .* Did you mean 'fogdm'"),
        ("toy: {fogdm_figure1: [{rul: gd}]}", "toy.fogdm_figure1.0.rul: unknown key.* 'rule'"),
        ("methods: {mirp: {decy: 1}}", "methods.mirp.decy: unknown key. Did you mean 'decay'"),
        ("cifar10: {recipe: {epochs: many}}", "cifar10.recipe.epochs: .*integer.*'many'"),
        ("cifar10: {recipe: {epochs: 0}}", "cifar10.recipe.epochs: .*greater than 0"),
        ("cifar10: {recipe: {epochs: true}}", "cifar10.recipe.epochs: should be a number"),
        ("cifar10: {radius: 8}", "cifar10.radius: .*did you mean 8/255"),
        ("cifar10: {radius: 8/0}", "cifar10.radius: .*number"),
        ("cifar10: {radius: .nan}", "cifar10.radius: .*"),
        ("mnist: {attacks: {fogdm: {order: 2}}}", "mnist.attacks.fogdm.order: .*less than 2"),
        ("tables: {mirp_table1: {methods: [mrip]}}", "mirp_table1.methods: mrip is not among"),
        ("methods: {a/b: {steps: 1, step: 1, start: zero}}", "methods.a/b: .*pattern"),
        ("mnist: null", "mnist: is needed"),
        ("mnist: {network: {width: 8}}", "width cannot be set for lenet"),
        ("cifar10: {probe: {restarts: 2}}", "probe.restarts must be 1"),
        ("results_dir: 'out{a}'", "results_dir: .*braces"),
        ("training_seeds: 3", r"training_seeds: should be a list, such as \[3\]"),
        ("cifar10: {radius:4/255}", "cifar10.radius:4/255: .*a space after the colon"),
        ("methods: {mirp: {step: 1,25}}", "methods.mirp.25: .*with no comma"),
        ("pets: {attacks: {new: {steps: 3}}}", "pets.attacks.new.kind: is needed"),
        ("pets: {attacks: {new: {code: 'a.py:f'}}}", "pets.attacks.new: needs `kind: own`"),
        ("pets: {attacks: {fogdm: null}}", "pets.attacks.fogdm: cannot be removed"),
        ("attacks: {cw: null}", "attacks: belongs under pets or mnist"),
        ("tables: {mirp_table1: [mirp]}", "mirp_table1: takes `key: value`.*experiment, methods"),
        ("methods: {mirp: null, mirp_decay_0.6: null}", "mirp_table4.methods: needs at least one"),
        ("data_dir: ~no-such-user/data", "data_dir: names no user's home"),
        ("training_seeds: [1, 1]", "training_seeds: a value is listed twice"),
    ],
)
def test_a_mistake_is_named(settings, message):
    with pytest.raises(InputError, match=message):
        with_settings(settings)


def test_null_removes_a_key_and_digits_can_name_classes():
    mnist = with_settings("""
        mnist:
          sample: {shown: [7, 3]}
          attacks: {deepfool: null, fogdm: {late: 'null'}}
        """).mnist
    assert mnist.sample.shown == ("7", "3")
    assert list(mnist.attacks) == ["cw", "pgd", "fogdm", "gsdm"]
    assert mnist.attacks["fogdm"].late is None


def test_a_scales_setting_that_would_have_no_effect_is_refused():
    load(RAW, {"cifar10": {"radius": 0.05}})
    with pytest.raises(InputError, match=r"scales\.demo\.seed: the top level also sets seed"):
        load(RAW, {"scales": {"demo": {"seed": 5}}})
