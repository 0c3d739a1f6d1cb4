"""A figure of very many methods is drawn in pages, each small enough to read."""

import math

from advrepro.report.items import Item

USUAL = 12  # methods on a page
BY_KIND = {"epochs": 30, "cost": 24}


def pages_of(item: Item) -> list[Item]:
    """The item with only each page's methods, in parts of about equal size."""
    methods = list(item.titles)
    count = math.ceil(len(methods) / BY_KIND.get(item.kind, USUAL)) or 1
    page_of = {method: index * count // len(methods) for index, method in enumerate(methods)}
    return [
        item.only(*(entry for entry in item.entries if page_of[entry.method] == page))
        for page in range(count)
    ]
