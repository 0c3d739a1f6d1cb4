"""Run a job as `python -m advrepro.jobs.NAME` would, but in a warm process if there is one.

    python -m advrepro.jobs.launch attack --settings - ...

It imports next to nothing, because sparing a short job its imports is the point.
"""

import atexit
import json
import os
import runpy
import signal
import socket
import sys
from pathlib import Path

from advrepro.core.installation import WARM_PROCESS


def hand_over(address: str, arguments: list[str]) -> int:
    """The exit status of the job, which gets this process's streams, folder and environment."""
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(address)
        socket.send_fds(connection, [b"\n"], [0, 1, 2])
        request = {
            "arguments": arguments,
            "folder": str(Path.cwd()),
            "environment": dict(os.environ),
        }
        connection.sendall(json.dumps(request).encode() + b"\n")
        replies = connection.makefile()
        if process := replies.readline():
            # Ctrl-C reaches the job by itself, and a second would cut its last save short.
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            signal.signal(signal.SIGTERM, lambda number, _: os.kill(int(process), number))
        if status := replies.readline():
            return int(status)
    print("Error: the job crashed or was killed, as it is if memory runs out.", file=sys.stderr)
    return 128 + signal.SIGKILL


def tidy_up() -> None:
    """What must be done before an exit that skips Python's own."""
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()


if __name__ == "__main__":
    # A pool of threads does not survive a fork, and a job with several is a long one anyway.
    if WARM_PROCESS in os.environ and os.environ.get("OMP_NUM_THREADS") == "1":
        sys.exit(hand_over(os.environ[WARM_PROCESS], sys.argv[1:]))
    runpy.run_module(f"advrepro.jobs.{sys.argv.pop(1)}", run_name="__main__", alter_sys=True)
    # PyTorch takes seconds to tear down. A signal in them would fail a job whose saved state is
    # already gone, and Snakemake would delete its finished files.
    tidy_up()
    os._exit(0)
