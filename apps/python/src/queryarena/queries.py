"""Where an environment's queries come from."""

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any

import jpype

from queryarena._jvm import PythonErrors, java_class, java_list

_SPLITS = ("train", "val", "test")


def fetch_joingym(source: str | os.PathLike[str] | None = None) -> None:
    """Imports JOB and JoinGym into the user's cache, as ``queryarena datasets fetch`` does.

    Args:
        source: a URL, an archive or a checkout of JoinGym; by default it is downloaded from GitHub.
    """
    with PythonErrors():
        importer = java_class("datasets.join.JoinGymImport")
        importer.run(None if source is None else os.fspath(source))


def parse_queries(
    db_schema: Mapping[str, Iterable[str]], join_contents: Mapping[Any, Any]
) -> dict[Any, Any]:
    """Java's queries, by the caller's own ids, from the dictionaries that JoinGym takes."""
    schema_class = java_class("env.join.JoinSchema")
    slots = jpype.java.util.LinkedHashMap()
    for slot, columns in db_schema.items():
        slots.put(slot, java_list(columns))
    reader = java_class("datasets.join.JoinQueryReader")(schema_class.of(slots))
    # Bytes reach Java ten times as fast as text does.
    encoder = json.JSONEncoder(separators=(",", ":"), check_circular=False)
    return {
        query_id: reader.read(str(query_id), encoder.encode(content).encode())
        for query_id, content in join_contents.items()
    }


def load_queries(
    dataset: str | os.PathLike[str], split: str | None
) -> tuple[dict[Any, Any], list[str]]:
    """Java's queries, by id, of a named dataset or a folder, and the ids that a reset draws."""
    if split is not None and split not in _SPLITS:
        raise ValueError(f"split must be one of {', '.join(_SPLITS)}, not {split!r}")
    loaded = java_class("datasets.join.JoinDatasets").load(os.fspath(dataset))
    if split is None:
        queries, drawn = loaded.queries(), loaded.drawnQueries()
    else:
        part = java_class("datasets.join.JoinSplit").valueOf(split.upper())
        queries = drawn = loaded.queries(part)
    return {str(query.id()): query for query in queries}, [str(query.id()) for query in drawn]
