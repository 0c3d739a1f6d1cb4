"""An item is a table or a figure: its name, its runs, how it is measured and how it is shown.

The Snakefile imports this, so an item names its functions and does not import them.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, Self

from pydantic import BaseModel

from advrepro.attacks.settings import AttackSettings, title_of
from advrepro.config.schema import Config, Scale
from advrepro.core.installation import COMMAND
from advrepro.core.text import shortened
from advrepro.data.sources import SOURCES


class Entry(BaseModel, frozen=True):
    """A row or a line: an attack or a training method, on one dataset."""

    experiment: str
    method: str
    title: str


class Column(NamedTuple):
    heading: str
    metric: str
    published: int | None = None  # the decimals of the paper's number, if it gives one
    interval: bool = True  # a table has no room for them all; the CSV has


ACCURACY, ARR = Column("Accuracy (%)", "accuracy", 1), Column("arr", "arr", 3)
CLEAN, PASSES = Column("Clean (%)", "clean_accuracy"), Column("Passes", "passes")
SIEVE = Column("Sieve (%)", "accuracy_sieve")


class Item(BaseModel, frozen=True):
    name: str
    title: str  # in which {} names the data
    guide: str  # how to read it
    on_published: str = ""  # said only where published values are printed
    paper: str = ""  # fogdm, mirp, audit or overview; none for an experiment's own
    printed: bool = True  # or else it is made only when it is named
    # The location of each run that it reads, with an entry's {experiment} and {method}, and {seed}.
    runs: tuple[str, ...]
    caption: str  # a function of (item, results), as are `draw` and `measure`
    # A figure.
    draw: str = ""
    pictures: tuple[str, ...] = ()  # those of `runs` whose pictures it shows
    per_page: int | None = 12  # methods
    parts: tuple["Item", ...] = ()  # other items, whose runs it draws in place of its own
    # A table.
    measure: str = ""
    columns: tuple[Column, ...] = ()
    bands: dict[str, str] = {}  # the heading for each value of a column that groups the rows
    arrange: str = "advrepro.report.tables.a_row_for_each_method"
    # What the config puts in it.
    scale: Scale = "demo"
    entries: tuple[Entry, ...] = ()
    seeds: tuple[int, ...] = ()  # of adversarial training, or the numbers of the retrained LeNets
    attacks: dict[str, str] = {}  # an experiment's own: the title of each
    copies: tuple[str, ...] = ()  # see `is_other_data`
    made_by: str = ""  # the command, if it is not the usual one

    @property
    def experiment(self) -> str:
        return self.entries[0].experiment

    @property
    def titles(self) -> dict[str, str]:
        return {entry.method: entry.title for entry in self.entries}

    @property
    def locations(self) -> list[str]:
        of_parts = [location for part in self.parts for location in part.locations]
        return list(dict.fromkeys(of_parts)) or self.filled(self.runs)

    @property
    def files(self) -> dict[str, str]:
        """What it is written to, by suffix."""
        if self.draw:
            return {suffix: f"figures/{self.name}.{suffix}" for suffix in ("pdf", "png")}
        return {suffix: f"tables/{self.name}.{suffix}" for suffix in ("csv", "tex", "html")}

    @property
    def functions(self) -> list[str]:
        return [self.draw] if self.draw else [self.measure, self.arrange, self.caption]

    @property
    def arguments(self) -> str:
        return f"{self.name} --cores all --config scale={self.scale}"

    @property
    def command(self) -> str:
        return self.made_by or f"{COMMAND} {self.arguments}"

    def filled(self, patterns: Iterable[str]) -> list[str]:
        found = (
            pattern.format(**dict(entry), seed=seed)
            for entry in self.entries or [Entry(experiment="", method="", title="")]
            for seed in self.seeds or [None]
            for pattern in patterns
        )
        return list(dict.fromkeys(found))

    def only(self, *entries: Entry) -> Self:
        return self.model_copy(update={"entries": entries})

    def of_copies(self, copies: tuple[str, ...]) -> Self:
        parts = tuple(part.of_copies(copies) for part in self.parts)
        return self.model_copy(update={"copies": copies, "parts": parts})

    def as_far_as(self, has: Callable[[str], bool]) -> Self | None:
        """With only the parts or entries whose runs are all there, or None if none are."""
        if self.parts:
            parts = tuple(filter(None, (part.as_far_as(has) for part in self.parts)))
            return self.model_copy(update={"parts": parts}) if parts else None
        entries = [x for x in self.entries if all(map(has, self.only(x).locations))]
        found = self.only(*entries)
        return found if entries or (not self.entries and all(map(has, self.locations))) else None

    def pages(self) -> list[Self]:
        """A figure of very many methods is drawn in pages of about equal size."""
        methods = list(self.titles)
        count = math.ceil(len(methods) / (self.per_page or math.inf)) or 1
        page_of = {method: index * count // len(methods) for index, method in enumerate(methods)}
        return [
            self.only(*(entry for entry in self.entries if page_of[entry.method] == page))
            for page in range(count)
        ]

    def headed(self, other_data: str | None) -> tuple[str, str]:
        """Its title and guide, given the title of its images if they are not the paper's."""
        if other_data is not None:
            return self.title.replace("{}", f"on {shortened(other_data, 100)}"), self.guide
        where = f"in the {SOURCES[self.experiment].short_title} experiment" if self.entries else ""
        return self.title.replace("{}", where), f"{self.guide} {self.on_published}".strip()


def attack_entries(experiment: str, attacks: Mapping[str, AttackSettings]) -> tuple[Entry, ...]:
    return tuple(
        Entry(experiment=experiment, method=key, title=title_of(key, each.title))
        for key, each in attacks.items()
    )


def method_entries(config: Config, experiment: str, methods: Iterable[str]) -> tuple[Entry, ...]:
    return tuple(
        Entry(experiment=experiment, method=key, title=config.methods[key].title or key)
        for key in methods
    )
