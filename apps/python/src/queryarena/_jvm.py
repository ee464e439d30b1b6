"""The Java virtual machine inside this process, which starts at first use."""

import locale
import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import TracebackType
from typing import Any

import jpype

JARS = Path(__file__).with_name("jars")

_TRANSLATIONS = {"InputException": ValueError, "HarnessFault": RuntimeError}

_lock = threading.Lock()
_owner_pid: int | None = None


def java_class(name: str) -> Any:
    """The class of this name below ``dev.queryarena``."""
    global _owner_pid
    with _lock:
        if _owner_pid is None:
            _start()
            _owner_pid = os.getpid()
    if _owner_pid != os.getpid():
        # A fork copies none of the JVM's threads, so it would hang at its first garbage collection.
        raise RuntimeError(
            "Java does not survive a fork: use gymnasium.make_vec without a vectorization_mode,"
            " or start the workers with context='spawn'"
        )
    return jpype.JClass(f"dev.queryarena.{name}")


def _start() -> None:
    for jar in sorted(JARS.glob("*.jar")):
        jpype.addClassPath(jar)
    if not jpype.isJVMStarted():
        with locale_with_accents():
            # -Xrs leaves Ctrl-C and SIGTERM to Python's own handlers.
            jpype.startJVM("-Xrs", "-XX:+UseSerialGC", "--enable-native-access=ALL-UNNAMED")
            # Java copies the environment at first use, and gives that copy to H2's processes.
            jpype.java.lang.System.getenv()


@contextmanager
def locale_with_accents() -> Iterator[None]:
    """Java decodes file names by the locale that it starts in, which may be ASCII or missing."""
    before, ours = os.environ.get("LC_ALL"), locale.setlocale(locale.LC_ALL)
    try:
        locale.setlocale(locale.LC_ALL, "")
        ascii_only = locale.nl_langinfo(locale.CODESET) == "ANSI_X3.4-1968"
    except locale.Error:
        ascii_only = True
    if ascii_only:
        os.environ["LC_ALL"] = "C.UTF-8"
    try:
        yield
    finally:
        locale.setlocale(locale.LC_ALL, ours)
        if before is None:
            os.environ.pop("LC_ALL", None)
        else:
            os.environ["LC_ALL"] = before


def java_list(items: Iterable[Any]) -> Any:
    return jpype.java.util.ArrayList(list(items))


class PythonErrors:
    """Turns QueryArena's own exceptions into ValueError and RuntimeError.

    It is a class because ``contextlib.contextmanager`` would double the time of a step.
    """

    def __enter__(self) -> None:
        pass

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if error is None or not isinstance(error, jpype.JException):
            return
        for name, translation in _TRANSLATIONS.items():
            if isinstance(error, java_class(name)):
                raise translation(str(error.getMessage())) from None
