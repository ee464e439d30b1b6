"""The rewrite game for verl: its Parquet files, and its custom reward function."""

import functools
import json
import os
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from queryarena._server import Client
from queryarena.prompts import prompt_dataset

DATA_SOURCE = "queryarena"

# A client keeps its local server running.
_client = functools.cache(Client)


def write_parquet(file: str | os.PathLike[str], split: str = "train", **options: Any) -> None:
    """Writes a file for ``data.train_files``. The options are those of ``prompt_dataset``."""
    rows = [
        {
            "data_source": DATA_SOURCE,
            "prompt": row.pop("prompt"),
            "ability": "sql",
            "reward_model": {
                "style": "rule",
                "ground_truth": json.dumps({"task_id": row["task_id"], "seed": row["seed"]}),
            },
            "extra_info": {"split": split, "index": index, **row},
        }
        for index, row in enumerate(prompt_dataset(split, **options))
    ]
    pq.write_table(pa.Table.from_pylist(rows), file)


def compute_score(
    data_source: str,
    solution_str: str,
    ground_truth: str,
    extra_info: Any = None,
    *,
    url: str | None = None,
    engine: str | None = None,
    tasks: str | None = None,
    **from_verl: Any,
) -> dict[str, float]:
    """Grades a whole reply. verl trains on ``score`` and logs the other fields.

    ``ground_truth`` is JSON with ``task_id`` and ``seed``, or with ``schema_ddl`` and
    ``slow_query``. verl cannot leave a row out, so every answer to a task that cannot be graded
    scores 0, which favours none of them. ``reward_kwargs`` may set the keyword arguments.
    """
    submission = json.loads(ground_truth) | {"rewritten_query": solution_str}
    (grade,) = _client(url, engine, None, tasks).grade([submission])
    return {
        "score": float(grade["total"]),
        "acc": float(grade["verdict"] == "correct"),
        "ungradable": float(grade["task_ungradable"]),
    }
