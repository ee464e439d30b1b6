import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest

from queryarena import RewriteReward, prompt_dataset

TOKEN = "secret"


@pytest.fixture(scope="module")
def tasks(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("tasks")
    (folder / "schema.sql").write_text("CREATE TABLE t (id INT PRIMARY KEY, n INT);")
    (folder / "positive.sql").write_text("SELECT DISTINCT id FROM t WHERE n > 0;")
    return folder


@pytest.fixture(scope="module")
def url(checkout: Path, tasks: Path) -> Iterator[str]:
    options = ["--port=0", "--engine=h2", f"--tasks={tasks}", f"--token={TOKEN}"]
    command = [checkout / "queryarena", "serve", "--json", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout is not None
            yield json.loads(server.stdout.readline())["url"]
        finally:
            server.terminate()


def test_the_server_ranks_completions_of_an_exported_prompt(url: str) -> None:
    (row,) = prompt_dataset(url=url, token=TOKEN)
    replies = [
        "The key is unique already.\n```sql\nSELECT id FROM t WHERE n > 0\n```",
        "```sql\nSELECT id FROM t WHERE n >= 0\n```",
        "```sql\nDELETE FROM t\n```",
        "I cannot \0 do that.",
        "<think>Perhaps\n```sql\nSELECT id FROM t WHERE n > 0\n```",
        "so " * 30_000,
        "",
    ]
    columns = {name: [value] * len(replies) for name, value in row.items()}
    right, wrong, *junk = RewriteReward(url, engine="h2", token=TOKEN)(
        prompts=columns.pop("prompt"),
        completions=[[{"role": "assistant", "content": reply}] for reply in replies],
        completion_ids=[[]] * len(replies),
        trainer_state=None,
        **columns,
    )
    assert right >= 0.5
    assert wrong <= 0.25
    assert junk == [0, 0, 0, 0, 0]


def test_a_row_may_bring_its_own_task(url: str, caplog: pytest.LogCaptureFixture) -> None:
    right, wrong, faulty, foreign = RewriteReward(url, token=TOKEN)(
        completions=["SELECT a FROM u", "SELECT b FROM u", "SELECT a FROM u", "42"],
        schema_ddl=["CREATE TABLE u (a INT PRIMARY KEY, b INT)"] * 3 + [None],
        slow_query=["SELECT DISTINCT a FROM u"] * 2 + ["SELECT a FROM nowhere", None],
    )
    assert right >= 0.5
    assert wrong <= 0.25
    assert (faulty, foreign) == (None, None)
    assert "nowhere" in caplog.text


def test_the_servers_refusals_are_errors(url: str) -> None:
    with pytest.raises(RuntimeError, match="status 401"):
        RewriteReward(url)(completions=["SELECT 1"], task_id=["positive"])
    with pytest.raises(RuntimeError, match="no task 'negative'"):
        RewriteReward(url, token=TOKEN)(completions=["SELECT 1"], task_id=["negative"])
