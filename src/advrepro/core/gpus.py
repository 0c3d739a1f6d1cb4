"""Give a job a GPU to itself: Snakemake counts GPUs, but never says which one is whose.

    python -m advrepro.core.gpus 1 -m advrepro.jobs.train ...

runs Python on the remaining arguments, seeing one free device. With 0 it claims none.
"""

import fcntl
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def visible() -> dict[str, str]:
    """The UUID of each GPU that may be used, by its name in CUDA_VISIBLE_DEVICES."""
    if not (uuids := _ask_driver("uuid")):
        return {}
    installed = {str(index): uuid for index, uuid in enumerate(uuids)}
    if "CUDA_VISIBLE_DEVICES" not in os.environ:
        return installed
    allowed = {}
    for name in map(str.strip, os.environ["CUDA_VISIBLE_DEVICES"].split(",")):
        if name not in installed and not name.startswith(("GPU-", "MIG-")):
            break  # as CUDA does, which is why -1 hides every device
        allowed[name] = installed.get(name, name)
    return allowed


def described() -> str:
    """Each kind of card in the machine, with its driver's version."""
    cards = dict.fromkeys(_ask_driver("name,driver_version"))
    return "; ".join(card.replace(", ", ", driver ") for card in cards)


def _ask_driver(fields: str) -> list[str]:
    query = ["nvidia-smi", f"--query-gpu={fields}", "--format=csv,noheader"]
    try:
        return subprocess.check_output(query, stderr=subprocess.DEVNULL, text=True).splitlines()
    except (OSError, subprocess.CalledProcessError):
        return []


def claim(devices: dict[str, str]) -> str:
    """Wait for a free device, and hold it until this process ends, however it ends."""
    folder = Path(tempfile.gettempdir()) / f"advrepro-gpus-{os.getuid()}"
    folder.mkdir(exist_ok=True)
    locks = {
        name: os.open(folder / uuid.replace("/", "-"), os.O_CREAT | os.O_WRONLY, 0o600)
        for name, uuid in devices.items()
    }
    if not (name := _take_one(locks)):
        print("Waiting for a GPU: other jobs of yours hold them all.", file=sys.stderr)
        while not (name := _take_one(locks)):
            time.sleep(0.5)
    return name


def _take_one(locks: dict[str, int]) -> str | None:
    for name, lock in locks.items():
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            continue
        os.set_inheritable(lock, True)  # or exec would release it
        return name
    return None


def main(wanted: str, *arguments: str) -> None:
    if int(wanted) and (devices := visible()):
        os.environ["CUDA_VISIBLE_DEVICES"] = claim(devices)
    os.execv(sys.executable, [sys.executable, *arguments])


if __name__ == "__main__":
    main(*sys.argv[1:])
