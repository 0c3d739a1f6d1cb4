"""What a file of trained weights says about its network, so that it can be built again."""

import json
from pathlib import Path
from typing import NamedTuple

from safetensors import safe_open

from advrepro.core.fields import unchecked
from advrepro.data.record import DataRecord
from advrepro.models.settings import Network


class Blueprint(NamedTuple):
    network: Network
    data: DataRecord
    head: int | None = None  # the classes that it was built for, if not the data's

    def notes(self) -> dict[str, str]:
        """Under one key, because safetensors writes several in no fixed order."""
        network = self.network.model_dump(mode="json") | {"architecture": self.network.short_name}
        network |= {"weights": file.name} if (file := self.network.weights_file) else {}
        # Nothing that can change while the run stays current, and no name of a user's folders.
        data = self.data.model_dump(mode="json") | {"title": "", "checksums": {}}
        network |= {"arguments": {}} if self.network.origin == "factory" else {}
        return {"blueprint": json.dumps({"network": network, "data": data, "head": self.head})}


def read_blueprint(weights: Path) -> Blueprint | None:
    if (text := _notes(weights).get("blueprint")) is None:
        return None
    stored = json.loads(text)
    # Unchecked, because the file that training started from may be long gone.
    return Blueprint(
        unchecked(Network, stored["network"]), DataRecord(**stored["data"]), stored["head"]
    )


def head_in(weights: Path) -> int | None:
    blueprint = read_blueprint(weights)
    return blueprint.head if blueprint else int(_notes(weights).get("head", 0)) or None  # format 1


def _notes(weights: Path) -> dict[str, str]:
    with safe_open(weights, "pt") as file:
        return file.metadata() or {}
