import os
import shutil
import subprocess
import sys
from pathlib import Path

import queryarena

SCRIPT = """
import os, signal
import gymnasium as gym
import queryarena

signal.signal(signal.SIGTERM, signal.default_int_handler)
env = gym.make("join_optimization_left-v0", dataset="shop", split="test")
print(len(env.query_ids), flush=True)
if os.fork() == 0:
    try:
        gym.make("join_optimization_left-v0", dataset="shop")
    except RuntimeError as error:
        print(error, flush=True)
    os._exit(0)
os.wait()
for number in (signal.SIGINT, signal.SIGTERM):
    try:
        signal.raise_signal(number)
    except KeyboardInterrupt:
        print(number.name)
"""


def test_a_script_elsewhere_plays_refuses_a_fork_and_keeps_its_signals(tmp_path: Path) -> None:
    run = subprocess.run(
        [sys.executable, "-c", SCRIPT],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        text=True,
        timeout=300,
        check=True,
    )
    queries, fork, *caught = run.stdout.splitlines()
    assert queries == "24"
    assert "context='spawn'" in fork
    assert caught == ["SIGINT", "SIGTERM"]


ACCENT_SCRIPT = """
import os
import gymnasium as gym
import queryarena

gym.make("join_optimization_left-v0", dataset="shop")
print(queryarena.__file__, os.environ["LC_ALL"], sep="\\n")
"""


def test_the_package_and_its_cache_may_have_accents_in_the_c_locale(tmp_path: Path) -> None:
    folder = tmp_path / "chez Zoë"
    shutil.copytree(Path(queryarena.__file__).parent, folder / "queryarena")
    run = subprocess.run(
        [sys.executable, "-c", ACCENT_SCRIPT],
        cwd=folder,
        env={**os.environ, "LC_ALL": "C", "QUERYARENA_CACHE": str(folder / "cache")},
        stdout=subprocess.PIPE,
        text=True,
        timeout=300,
        check=True,
    )
    assert run.stdout.splitlines() == [str(folder / "queryarena" / "__init__.py"), "C"]
    assert len(list((folder / "cache").glob("shop-*.joins"))) == 1
