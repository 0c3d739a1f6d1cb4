"""One ledger from those of all the kept sets."""

import pandas as pd

from advrepro.archive.store import Kept
from advrepro.claims.ledger import KEY


def combine(ledgers: dict[Kept, pd.DataFrame]) -> pd.DataFrame:
    """For each claim, the row of the set that tested it best, whatever its verdict is."""
    rows = pd.concat(
        (
            ledger.assign(set=kept.folder.name, scale=kept.manifest.scale)
            for kept, ledger in ledgers.items()
        ),
        ignore_index=True,
    )
    run = rows.comparisons_run > 0
    merits = {
        "decided": rows.verdict != "not tested",
        "tested": rows.comparisons_tested,
        "so_far": rows.so_far != "",
        "at_paper": run & (rows.scale == "paper"),
        "run": rows.comparisons_run,
        "shown": rows.beside.str.len() > 0,
    }
    order = pd.DataFrame(merits).sort_values(list(merits), ascending=False, kind="stable").index
    rows.loc[~run, ["set", "scale"]] = ""
    best = rows.loc[order].drop_duplicates(KEY).sort_values(KEY)
    for other in rows[merits["decided"]].to_dict("records"):
        same = (best.id == other["id"]) & (best.letter == other["letter"])
        differs = same & (best.verdict != other["verdict"])
        dissent = f" The verdict of the set {other['set']} is “{other['verdict']}”."
        best.loc[differs, "reason"] = (best.reason[differs] + dissent).str.strip()
    return best.reset_index(drop=True)
