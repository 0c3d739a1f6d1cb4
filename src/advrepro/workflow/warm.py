"""Start the warm process, from which short jobs on this machine are forked."""

import atexit
import os
import socket
import subprocess
import sys
from tempfile import TemporaryDirectory

from advrepro.core.installation import WARM_PROCESS

# glibc would hand each pass's activations back to the system, and fault them in again for the next.
KEEP_FREED_MEMORY = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(2**34)}
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


def start_warm_process() -> None:
    """Its socket lies in a folder that only this user can enter."""
    folder = TemporaryDirectory(prefix="advrepro-")
    atexit.register(folder.cleanup)
    with socket.socket(socket.AF_UNIX) as listener:
        try:
            listener.bind(address := f"{folder.name}/jobs")
        except OSError:  # such as a path that is too long for a socket
            return
        listener.listen(socket.SOMAXCONN)
        process = subprocess.Popen(
            [sys.executable, "-m", "advrepro.jobs.warm", str(listener.fileno())],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=[listener.fileno()],
            env=KEEP_FREED_MEMORY | os.environ | ONE_THREAD,
        )
    atexit.register(process.communicate)  # which closes its input
    os.environ[WARM_PROCESS] = address
