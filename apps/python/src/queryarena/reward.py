"""The rewrite grader as a reward function for TRL's GRPO trainer."""

import json
import logging
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any

from queryarena._server import Client, Pack

Completion = str | Sequence[Mapping[str, Any]]

# Few enough for a request to stay within the server's limit on size, and the client's on time.
_BATCH_SIZE = 64
_BATCH_BYTES = 1 << 20


class RewriteReward:
    """Scores completions on a server.

    A fault of the server raises RuntimeError; it never becomes a score.

    Args:
        url: that of ``queryarena serve``; by default it starts a server of its own.
        engine: ``h2`` or ``postgres``; by default the server's own choice.
        token: the server's bearer token; by default QUERYARENA_TOKEN.
        tasks: a pack of your own, for the server that it starts.
        timeout_seconds: for one request.
        retries: how often a busy or unreachable server is tried again.
    """

    def __init__(
        self,
        url: str | None = None,
        *,
        engine: str | None = None,
        token: str | None = None,
        tasks: Pack | None = None,
        timeout_seconds: float = 600,
        retries: int = 8,
    ) -> None:
        self.__name__ = "queryarena"  # The trainer logs rewards under this name.
        self._client = Client(url, engine, token, tasks, timeout_seconds, retries)

    def __call__(
        self,
        *,
        completions: Sequence[Completion],
        task_id: Sequence[str | None] | None = None,
        seed: Sequence[int | None] | None = None,
        schema_ddl: Sequence[str | None] | None = None,
        slow_query: Sequence[str | None] | None = None,
        prompts: Sequence[Completion] | None = None,
        **other_columns: Any,
    ) -> list[float | None]:
        """The total of each completion, from 0 to 1.

        A row names its task by ``task_id`` and ``seed``, or brings its own ``schema_ddl`` and
        ``slow_query``. One with neither, from another part of a mixed dataset, gets None, which
        the trainer leaves out. So does one whose task cannot be graded.
        """
        if task_id is None and (schema_ddl is None or slow_query is None):
            raise TypeError("the dataset needs the column task_id, or schema_ddl and slow_query")
        replies = [_reply(*turn) for turn in zip_longest(completions, prompts or ())]
        absent = [None] * len(completions)
        columns = (absent if c is None else c for c in (task_id, seed, schema_ddl, slow_query))
        rows = [_submission(*row) for row in zip(replies, *columns, strict=True)]
        batches = _batches([row for row in rows if row])
        totals = (_total(grade) for batch in batches for grade in self._client.grade(batch))
        return [next(totals) if row else None for row in rows]


def _submission(
    reply: str, task_id: str | None, seed: int | None, ddl: str | None, slow_query: str | None
) -> dict[str, Any]:
    """Empty for a row with no task. The reply goes whole: the grader finds the query in it."""
    task: dict[str, Any] = {} if task_id is None else {"task_id": task_id}
    if ddl and slow_query:
        task |= {"schema_ddl": ddl, "slow_query": slow_query}
    return task and task | {"rewritten_query": reply} | (
        {} if seed is None else {"seed": int(seed)}
    )


def _total(grade: Mapping[str, Any]) -> float | None:
    if not grade.get("task_ungradable"):
        return float(grade["total"])
    logging.getLogger(__name__).warning("a task is left out: %s", grade.get("message"))
    return None


def _batches(submissions: list[dict[str, Any]]) -> Iterator[list[dict[str, Any]]]:
    batch: list[dict[str, Any]] = []
    batch_bytes = 0
    for submission in submissions:
        size = len(json.dumps(submission))
        if batch and (len(batch) == _BATCH_SIZE or batch_bytes + size > _BATCH_BYTES):
            yield batch
            batch, batch_bytes = [], 0
        batch.append(submission)
        batch_bytes += size
    if batch:
        yield batch


def _reply(completion: Completion, prompt: Completion | None) -> str:
    """A prompt that ends by opening a thought makes the completion a draft until it is closed."""
    text = completion if isinstance(completion, str) else _last_reply(completion)
    in_thought = isinstance(prompt, str) and prompt.rstrip().endswith("<think>")
    return "<think>" + text if in_thought else text


def _last_reply(messages: Sequence[Mapping[str, Any]]) -> str:
    """With tools, a completion may end in a tool's message, or in a call that has no text."""
    replies = [m.get("content") for m in messages if m.get("role", "assistant") == "assistant"]
    return next((reply for reply in reversed(replies) if reply), "")
