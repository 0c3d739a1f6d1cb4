"""The data behind an overview's figure."""

from pathlib import Path

from advrepro.core.text import shortened
from advrepro.data.sources import SOURCES
from advrepro.report.captions import data_title
from advrepro.report.items import Item
from advrepro.report.measures import other_data
from advrepro.runs.results import Result


def short_title(part: Item, results: Path) -> str:
    """For a panel. It never lets other images pass for the paper's."""
    if (other := other_data(part, results)) is not None:
        return shortened(other, 40)
    data, name = Result(results, part.locations[0]).data, SOURCES[part.experiment].short_title
    return f"Stand-in for {name}" if data.stand_in else name if data.complete else f"Part of {name}"


def of_parts(item: Item, results: Path) -> str:
    firsts = ((Result(results, part.locations[0]), part) for part in item.parts)
    titles = dict.fromkeys(data_title(run, part.experiment, part.copies) for run, part in firsts)
    return f"Data: {'; '.join(titles)}."
