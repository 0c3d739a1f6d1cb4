"""A scripted HTTP server on loopback that stands in for every download site."""

import os
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from advrepro.data import downloads, fetch, svhn, tiny_imagenet


class Site(ThreadingHTTPServer):
    """Answers a path with each of `replies[path]` in turn, and then repeats the last.

    A reply is the bytes to send, an error status, a path to redirect to, the name of a fault,
    or a function that answers through the handler.
    """

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.replies: dict[str, list[bytes | int | str | Callable]] = {}
        self.asked: list[str] = []
        self.authorizations: list[str | None] = []
        self.ranges: list[str | None] = []
        self.closing = threading.Event()


class Handler(BaseHTTPRequestHandler):
    server: Site

    def answer(self) -> None:
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = self.path.partition("?")[0]
        self.server.asked.append(path)
        self.server.authorizations.append(self.headers["Authorization"])
        self.server.ranges.append(self.headers["Range"])
        replies = self.server.replies.get(path, [404])
        match reply := replies.pop(0) if len(replies) > 1 else replies[0]:
            case bytes():
                self.send(200, reply)
            case int():
                self.send(reply, b"", {"Retry-After": "7"} if reply == 429 else {})
            case "html":
                self.send(200, b"<html>Sign in</html>", {"Content-Type": "text/html"})
            case "cut" | "stall":
                self.send(200, b"half", {"Content-Length": "8"})
            case str() if reply.startswith("/"):
                self.send(302, b"", {"Location": self.server.url + reply})
            case _ if callable(reply):
                reply(self)
        if reply in ("stall", "silence"):
            self.server.closing.wait()

    do_GET = do_HEAD = do_POST = answer  # noqa: N815

    def send(self, status: int, body: bytes, headers: dict[str, str] | None = None) -> None:
        self.send_response(status)
        for name, value in ({"Content-Length": str(len(body))} | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        """Keep the server's own log out of the output that tests inspect."""


@pytest.fixture
def pauses(monkeypatch: pytest.MonkeyPatch) -> list[float]:
    """The pauses between retries, which are noted instead of taken."""
    noted: list[float] = []
    monkeypatch.setattr(fetch, "sleep", noted.append)
    return noted


@pytest.fixture
def site(
    monkeypatch: pytest.MonkeyPatch, tmp_path_factory: pytest.TempPathFactory, pauses: list[float]
) -> Iterator[Site]:
    from kagglesdk import kaggle_env

    with Site() as server:
        url = server.url
        monkeypatch.setattr(fetch, "TIMEOUT", 0.25)
        monkeypatch.setattr(downloads, "MNIST_MIRRORS", [f"{url}/first", f"{url}/second"])
        monkeypatch.setattr(downloads, "CIFAR_MIRRORS", [f"{url}/gone", url])
        monkeypatch.setattr(downloads, "PETS_SITES", [f"{url}/oxford"])
        monkeypatch.setattr(svhn, "SITES", [f"{url}/svhn"])
        monkeypatch.setattr(tiny_imagenet, "SITES", [f"{url}/gone", url])
        monkeypatch.setattr(downloads, "LENET_URLS", [f"{url}/lenet"])

        # kaggle ignores its own switch for a test server, so every endpoint is replaced.
        for environment in kaggle_env.KaggleEnv:
            monkeypatch.setitem(kaggle_env._env_to_endpoint, environment, url)
        assert kaggle_env.get_endpoint(kaggle_env.KaggleEnv.PROD) == url
        for name in list(os.environ):
            if name.startswith(("KAGGLE_", "XDG_")) or name.lower().endswith("_proxy"):
                monkeypatch.delenv(name)
        monkeypatch.setenv("HOME", str(tmp_path_factory.mktemp("home")))
        monkeypatch.delitem(sys.modules, "kaggle", raising=False)  # so that it signs in afresh

        resolve = socket.getaddrinfo

        def loopback_only(host, *arguments, **options):
            if host != "127.0.0.1":
                pytest.fail(f"a test tried to reach {host}")
            return resolve(host, *arguments, **options)

        monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


@pytest.fixture
def published_data() -> Path:
    if "ADVREPRO_DATA" not in os.environ:
        pytest.skip("set ADVREPRO_DATA to a data_dir with MNIST, CIFAR-10, some Pets and LeNet")
    return Path(os.environ["ADVREPRO_DATA"])
