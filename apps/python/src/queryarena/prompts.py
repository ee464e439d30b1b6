"""The rewrite tasks as a prompt dataset."""

import argparse
import json
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from urllib.parse import quote

from queryarena._server import Client, Pack


def prompt_dataset(
    split: str = "train",
    *,
    variants: int = 1,
    prompt_version: int | None = None,
    max_tool_calls: int = 0,
    url: str | None = None,
    engine: str | None = None,
    token: str | None = None,
    tasks: Pack | None = None,
) -> list[dict[str, Any]]:
    """Rows for ``datasets.Dataset.from_list``, with the columns that ``RewriteReward`` reads.

    Args:
        split: ``train``, ``validation``, ``test``, ``challenge``, or a benchmark.
        variants: the most rows for one task; each has its own seed and constants.
        prompt_version: by default the newest; 1 has no plan.
        max_tool_calls: the budget that the prompt states, and ``RewriteEpisode`` then enforces.
        url, engine, token, tasks: as for ``RewriteReward``.
    """
    if variants < 1:
        raise ValueError(f"variants must be at least 1, not {variants}")
    client = Client(url, engine, token, tasks)
    budget = {"max_tool_calls": max_tool_calls} if max_tool_calls else {}

    def row(task: dict[str, Any], seed: int) -> dict[str, Any]:
        path = f"/tasks/{quote(task['task_id'], safe='')}/prompt"
        shown = client.get(path, seed=seed, version=prompt_version, **budget)
        return {
            "prompt": shown["prompt"],
            "task_id": task["task_id"],
            "seed": seed,
            "difficulty": task["difficulty"],
            "prompt_version": shown["prompt_version"],
            **budget,
        }

    listed = client.get("/tasks", split=split)["tasks"]
    instances = [(task, seed) for task in listed for seed in range(min(variants, task["variants"]))]
    with ThreadPoolExecutor(4) as threads:
        return list(threads.map(lambda instance: row(*instance), instances))


def main() -> None:
    parser = argparse.ArgumentParser(
        description="Print the rewrite tasks as JSON Lines of prompts.",
        epilog="Example: queryarena-prompts --split train --variants 20 > prompts.jsonl",
    )
    parser.add_argument(
        "--split", default="train", help="train (default), validation, test or another"
    )
    parser.add_argument("--variants", type=int, default=1, help="most rows for a task (default: 1)")
    parser.add_argument("--tasks", metavar="PACK", help="your own tasks, not the built-in ones")
    parser.add_argument("--prompt-version", type=int, help="1 has no plan (default: the newest)")
    parser.add_argument("--engine", help="whose plans to show: postgres (default) or h2")
    parser.add_argument("--url", help="a running server (default: start one)")
    try:
        rows = prompt_dataset(**vars(parser.parse_args()))
    except (ValueError, RuntimeError) as error:
        parser.exit(2 if isinstance(error, ValueError) else 3, f"error: {error}\n")
    for row in rows:
        print(json.dumps(row))
