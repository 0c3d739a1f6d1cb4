"""The runs that the ledger may read. The Snakefile imports this."""

from advrepro.runs import layout
from advrepro.papers.audit import plan
from advrepro.audit.stems import audit_stems
from advrepro.claims.claim import Part
from advrepro.config.schema import Config


def part_stems(config: Config) -> dict[Part, list[str]]:
    """What the config plans for each part's claims."""
    audit = audit_stems(config)
    tables = [stem for item in layout.MIRP_ITEMS for stem in layout.runs_of(item, config)]
    # Two claims set photographs beside digits, at equal budgets.
    digits = [
        layout.CONTENDER.format(dataset="mnist", contest="budgets", attack=name)
        for name in plan.contenders(config, "mnist", "budgets")
    ]
    digits += [layout.VICTIM.format(experiment="mnist")] * bool(digits)
    parts: dict[Part, list[str]] = {
        "mnist": [layout.TOY, *audit["toy"], *audit["mnist"]],
        "pets": [*layout.runs_of("fogdm_table1", config), *audit["pets"], *digits],
        "training": [*tables, *audit["training"]],
    }
    return {part: sorted(set(stems)) for part, stems in parts.items()}


def ledger_stems(config: Config) -> list[str]:
    return sorted({stem for stems in part_stems(config).values() for stem in stems})
