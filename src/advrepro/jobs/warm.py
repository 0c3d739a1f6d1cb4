"""The warm process: it imports each kind of job once, and forks for every job that is handed over.

Snakemake still decides what runs and when. It lasts until its standard input closes.
"""

import faulthandler
import json
import os
import select
import signal
import socket
import sys
import threading
import traceback
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn

from advrepro.core.code_hash import read_ahead
from advrepro.jobs import command
from advrepro.jobs.launch import tidy_up

# What PyTorch and our jobs import only once they are at work.
LATE_IMPORTS = {"train": ["torch._dynamo"], "figure": ["matplotlib.backends.backend_agg"]}


def serve(listener: socket.socket) -> None:
    # A run that a script put in the background ignores Ctrl-C, and so must its jobs.
    on_interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # so that finished jobs leave no zombies
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        with listener.accept()[0] as connection, suppress(OSError, ValueError):
            streams = socket.recv_fds(connection, 1, 3)[1]
            request = json.loads(connection.makefile().readline())
            _import_ahead(request["arguments"][0])
            if os.fork() == 0:
                listener.close()
                signal.signal(signal.SIGINT, on_interrupt)
                _become_job(connection, streams, request)
            for stream in streams:
                os.close(stream)


def _import_ahead(job: str) -> None:
    with suppress(Exception, SystemExit):  # the job meets the same fault, and reports it
        for module in [f"advrepro.jobs.{job}", *LATE_IMPORTS.get(job, [])]:
            import_module(module)
        if "torch" in sys.modules:
            read_ahead(name for name in list(sys.modules) if name.startswith("advrepro."))


def _become_job(connection: socket.socket, streams: list[int], request: dict[str, Any]) -> NoReturn:
    try:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
        faulthandler.enable()  # nobody else would learn the signal of a crash
        os.chdir(request["folder"])
        os.environ.update(request["environment"])
        threading.Thread(target=_die_with, args=[connection], daemon=True).start()
        connection.sendall(f"{os.getpid()}\n".encode())
        status = _run(request["arguments"])
        tidy_up()
        connection.sendall(f"{status}\n".encode())
    finally:
        os._exit(0)


def _run(arguments: list[str]) -> int:
    sys.argv = arguments
    try:
        command.run(import_module(f"advrepro.jobs.{arguments[0]}").main)
    except SystemExit as stop:
        if isinstance(stop.code, int | None):
            return stop.code or 0
        print(stop.code, file=sys.stderr)
        return 1
    except BaseException:
        traceback.print_exc()
        return 1
    return 0


def _die_with(connection: socket.socket) -> None:
    """It closes only if the process that Snakemake started was killed outright."""
    with suppress(OSError):
        connection.recv(1)
    os.kill(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])))
