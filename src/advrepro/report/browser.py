"""An item's caption in `snakemake --report`, which sees no run. It is reStructuredText."""

import re
from collections.abc import Mapping

from advrepro.config.schema import Config, dataset_of
from advrepro.core.text import shortened
from advrepro.data.sources import SOURCES, is_other_data
from advrepro.report.items import Item
from advrepro.runs.kinds import OnNetwork
from advrepro.runs.run import Run


def browser_caption(item: Item, config: Config, runs: Mapping[str, Run]) -> str:
    """`runs` are the planned ones, by location."""
    used = (runs[location] for location in item.locations)
    others, notes = [], []
    for name in dict.fromkeys(run.experiment for run in used if isinstance(run, OnNetwork)):
        data, dataset = config.experiment(name).data, dataset_of(name)
        if not item.paper or is_other_data(data.source, dataset):
            others.append(data.folder_title or SOURCES[data.source].title)
            notes.append(f"Data: {_inert(others[-1])}.")
        elif data.source != dataset:
            usual = SOURCES[dataset].short_title
            notes.append(f"Other images (``{data.source}``) stand in for {usual}.")
    title, guide = item.headed(others[0] if others else None)
    sentences = [f"**{_inert(title)}.** {guide}", f"Made at the {item.scale} scale."]
    return " ".join(
        [*sentences, *dict.fromkeys(notes), "The PDF report gives the sizes and settings."]
    )


def _inert(text: str) -> str:
    """One line, with no sign that could begin markup, a link or a tag."""
    return re.sub(r"[^a-zA-Z0-9 ,.-]", r"\\\g<0>", shortened(text, 200))
