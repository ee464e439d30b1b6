import os
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import pytest

from queryarena._server import Client


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    """Java reads the environment once, so this comes before any test."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("QUERYARENA_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1")
        yield


@pytest.fixture(scope="session")
def checkout() -> Path:
    return Path(__file__).absolute().parents[3]


@pytest.fixture(scope="session")
def shared_data(checkout: Path) -> Callable[[str], Path]:
    def find(name: str) -> Path:
        path = checkout.parent / "shared" / "data" / name
        if "QUERYARENA_NO_REFERENCE_DATA" in os.environ:
            pytest.skip("QUERYARENA_NO_REFERENCE_DATA is set")
        if not path.exists():
            give_up = pytest.fail if "CI" in os.environ else pytest.skip
            give_up(f"the reference data is not at {path}")
        return path

    return find


@pytest.fixture(scope="session")
def pack(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Path]:
    """Two tasks, whose local server the tests share."""
    file = tmp_path_factory.mktemp("tâches") / "pack.yaml"
    file.write_text("""
        schema_ddl: CREATE TABLE t (id INT PRIMARY KEY, n INT)
        tasks:
          - {task_id: positive, slow_query: SELECT DISTINCT id FROM t WHERE n > 0}
          - task_id: from_one
            split: validation
            slow_query: SELECT DISTINCT id FROM t WHERE n >= 1
    """)
    server = Client(tasks=file)
    server.get("/health")
    yield file
    del server


@pytest.fixture
def chains() -> dict[str, Any]:
    """JoinGym's two arguments for the queries a-b to a-b-c-d-e, with their lengths as ids."""
    return {
        "db_schema": {f"t{alias}": ["id", "next"] for alias in "abcde"},
        "join_contents": {length: _chain("abcde"[:length]) for length in range(2, 6)},
    }


def _chain(aliases: str) -> dict[str, Any]:
    """Any k connected relations have 10 k rows."""
    ends = range(len(aliases) + 1)
    runs = [aliases[start:end] for start in ends for end in ends if end - start > 1]
    return {
        "relations": [
            {"name": a, "aliastable": f"t{a}", "cardinality": 10, "unfilteredCardinality": 120}
            for a in aliases
        ],
        "joins": [{"relations": pair} for pair in pairwise(aliases)],
        "sizes": [{"relations": list(run), "cardinality": 10 * len(run)} for run in runs],
        "join expressions": [
            {"left": f"{a}.next", "right": f"{b}.id"} for a, b in pairwise(aliases)
        ],
        "left deep tree min cost": "1000",
    }
