"""The way to a server: the user's own, or one that this process starts."""

import json
import os
import secrets
import subprocess
import threading
import weakref
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import urllib3

from queryarena._jvm import JARS, locale_with_accents

Pack = str | os.PathLike[str]


class RefusedError(RuntimeError, ValueError):
    """The request was at fault, and not the server."""


class _LocalServer:
    """A child process on loopback. It ends when nothing refers to it, or when Python does."""

    def __init__(self, engine: str, tasks: str | None) -> None:
        if engine not in ("h2", "postgres"):
            raise RefusedError(f"engine must be h2 or postgres, not {engine!r}")
        home = os.environ.get("JAVA_HOME")
        java = Path(home, "bin", "java") if home else "java"
        main = "dev.queryarena.python.LocalServer"
        with locale_with_accents():
            # In a session of its own, it outlives a Ctrl-C that Python outlives.
            process = subprocess.Popen(
                [java, "-Xss8m", "-XX:+UseParallelGC", "-cp", JARS / "*", main],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,
            )
        weakref.finalize(self, _stop, process)
        assert process.stdin
        assert process.stdout
        self.token = secrets.token_urlsafe()
        options = {"token": self.token, "engine": engine, "tasks": tasks}
        process.stdin.write(json.dumps(options).encode() + b"\n")
        process.stdin.flush()
        answer = json.loads(process.stdout.readline() or '{"fault": "see its output above"}')
        if "refused" in answer:
            raise RefusedError(answer["refused"])
        if "fault" in answer:
            raise RuntimeError(f"the local server did not start: {answer['fault']}")
        self.url: str = answer["url"]


def _stop(process: subprocess.Popen[bytes]) -> None:
    # Closing its input is not enough while a fork of this process holds the pipe.
    with process:
        process.terminate()


_lock = threading.Lock()
_running: weakref.WeakValueDictionary[tuple[str, str | None], _LocalServer]
_running = weakref.WeakValueDictionary()


class Client:
    """Asks a server, and waits for one that is busy. Thread-safe, and it can be pickled."""

    def __init__(
        self,
        url: str | None = None,
        engine: str | None = None,
        token: str | None = None,
        tasks: Pack | None = None,
        timeout_seconds: float = 600,
        retries: int = 8,
    ) -> None:
        if url is not None and tasks is not None:
            raise ValueError("give url or tasks; a server that you start takes --tasks")
        self._url = url and url.rstrip("/")
        self._engine = engine
        self._token = token
        self._tasks = None if tasks is None else os.fspath(Path(tasks).absolute())
        self._local: _LocalServer | None = None
        self._timeout_seconds = timeout_seconds
        # A busy server has counted nothing, so even a POST is safe to repeat.
        self._retry = urllib3.Retry(
            retries,
            allowed_methods=None,
            status_forcelist=[503],
            backoff_factor=0.2,
            raise_on_status=False,
        )

    def __getstate__(self) -> dict[str, Any]:
        """The copy may be on another machine, so it starts a server of its own."""
        return self.__dict__ | {"_local": None}

    def get(self, path: str, **query: Any) -> Any:
        return self._request("GET", f"{path}?{urlencode(self._fields(query))}", None)

    def post(self, path: str, **body: Any) -> Any:
        return self._request("POST", path, self._fields(body))

    def grade(self, submissions: list[dict[str, Any]]) -> list[dict[str, Any]]:
        return list(self.post("/grade", submissions=submissions)["grades"])

    def _fields(self, fields: dict[str, Any]) -> dict[str, Any]:
        return {k: v for k, v in (fields | {"engine": self._engine}).items() if v is not None}

    def _address(self) -> tuple[str, str | None]:
        if self._url is not None:
            return self._url, self._token or os.environ.get("QUERYARENA_TOKEN")
        key = (self._engine or "postgres", self._tasks)
        with _lock:
            self._local = _running[key] = _running.get(key) or _LocalServer(*key)
        return self._local.url, self._local.token

    def _request(self, method: str, path: str, body: dict[str, Any] | None) -> Any:
        server, token = self._address()
        url = server + path
        try:
            # A connection of its own, so that threads and forks share none.
            with urllib3.PoolManager() as pool:
                response = pool.request(
                    method,
                    url,
                    json=body,
                    headers={"Authorization": f"Bearer {token}"} if token else {},
                    timeout=self._timeout_seconds,
                    retries=self._retry,
                )
        except urllib3.exceptions.HTTPError as error:
            raise RuntimeError(
                f"no answer from {url}; is `queryarena serve` running there?"
            ) from error
        if response.status != 200:
            reason = response.data.decode(errors="replace")
            kind = RefusedError if response.status in (400, 422) else RuntimeError
            raise kind(f"{url} answered with status {response.status}: {reason}")
        return response.json()
