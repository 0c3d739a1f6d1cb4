"""Other people's weights: where they lie in data_dir, and their checksums."""

from pathlib import Path

CHECKPOINTS = {
    "lenet": (
        "models/lenet_mnist_model.pth",
        "sha256:a3f7b2aa9f6800fdbf6cdbf952aee04ade4095dcb31071ee8eb609338dd227bb",
    ),
    "resnet18": (
        "models/resnet18.tv_in1k.safetensors",
        "sha256:694f673df6520a3158624e8a89af086f59923ee4cd7436fe5bc3bc71d295ad81",
    ),
    "resnet50": (
        "models/resnet50.tv_in1k.safetensors",
        "sha256:5d061a3c593d795bfe682d9b152bafbcf550579873492def3515b46db1189888",
    ),
}


def checkpoint_path(name: str, data_dir: Path) -> Path:
    """Where the `download` rule leaves the weights called `name`."""
    return data_dir / (
        CHECKPOINTS[name][0] if name in CHECKPOINTS else f"models/{name}.safetensors"
    )
