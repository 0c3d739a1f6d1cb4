"""The finished pieces of a long attack, so that a killed job need not work them out again."""

from collections.abc import Callable
from typing import Any

Entry = dict[str, Any]  # of tensors and numbers


class Journal:
    """An attack that is run again asks for the same pieces, in the same order.

    `keep` is called whenever `entries` has grown.
    """

    def __init__(self, entries: list[Entry], keep: Callable[[], None]) -> None:
        self.entries, self.keep = entries, keep
        self._earlier = iter(list(entries))

    def recall(self) -> Entry | None:
        return next(self._earlier, None)

    def add(self, entry: Entry) -> None:
        self.entries.append(entry)
        self.keep()
