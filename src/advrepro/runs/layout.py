"""Where each run lies under <results_dir>/<scale>/, and which runs each item is made from."""

from advrepro.config.schema import Config

FOGDM_ITEMS = [*(f"fogdm_figure{n}" for n in range(1, 10)), "fogdm_table1", "fogdm_table2"]
MIRP_ITEMS = [f"mirp_table{n}" for n in range(1, 5)]
ITEMS = FOGDM_ITEMS + MIRP_ITEMS

# A run is <stem>.csv with its rows, <stem>.json with its record, and <stem>.npz with any pictures.
TOY = "runs/toy"
ORDER_SWEEP = "runs/pets/order_sweep"
VICTIM = "runs/{experiment}/victim"
ATTACK = "runs/{experiment}/attacks/{attack}"
TRAINING = "runs/{experiment}/{method}/seed{seed}/training"
ROBUSTNESS = "runs/{experiment}/{method}/seed{seed}/robustness"
AUTOATTACK = "runs/{experiment}/{method}/seed{seed}/autoattack"
DUEL = "runs/{experiment}/{method}/seed{seed}/duel"
TOY_STUDY = "runs/audit/toy"
ORDER_STUDY = "runs/audit/orders"
STUDY = "runs/audit/studies/{study}"
CONTENDER = "runs/audit/{dataset}/{contest}/{attack}"

ATTACK_ITEMS = {
    "fogdm_table1": "pets",
    "fogdm_figure6": "pets",
    "fogdm_table2": "mnist",
    "fogdm_figure9": "mnist",
}


def runs_of(item: str, config: Config) -> list[str]:
    """The stems of the runs that a figure or table reads."""
    if item in config.toy:
        return [TOY]
    if item in ATTACK_ITEMS:
        experiment = ATTACK_ITEMS[item]
        attacks = getattr(config, experiment).attacks
        victim = VICTIM.format(experiment=experiment)
        return [victim, *(ATTACK.format(experiment=experiment, attack=name) for name in attacks)]
    for name, table in config.tables.items():
        if name == item:
            return [
                stem.format(experiment=table.experiment, method=method, seed=seed)
                for method in table.methods
                for seed in config.training_seeds
                for stem in (TRAINING, ROBUSTNESS)
            ]
    return [ORDER_SWEEP] if item in ("fogdm_figure7", "fogdm_figure8") else []
