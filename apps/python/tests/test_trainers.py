"""Runs each example against a real server.

conda-forge has none of the frameworks in a usable version, so a stand-in takes the place of each.
It calls the adapter as the version named in docs/trainers.md does, and plays a scripted model.
"""

import asyncio
import importlib
import inspect
import runpy
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import pyarrow.parquet as pq
import pytest

RIGHT = "SELECT id FROM t WHERE n > 0"
WRONG = "SELECT id FROM t WHERE n >= 0"

Example = Callable[..., None]


@pytest.fixture
def example(checkout: Path, pack: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[Example]:
    def run(name: str, argument: str, **modules: SimpleNamespace) -> None:
        for module, stand_in in modules.items():
            monkeypatch.setitem(sys.modules, module, stand_in)
        monkeypatch.setattr("sys.argv", [name, argument, str(pack)])
        runpy.run_path(str(checkout / "examples" / "trainers" / name))

    yield run
    sys.modules.pop("queryarena.evals", None)


def reply(sql: str) -> str:
    return f"Here it is.\n```sql\n{sql}\n```"


def test_trl(example: Example) -> None:
    outputs: list[str] = []
    rewards: list[float] = []

    def trainer(train_dataset: Any, reward_funcs: Any, environment_factory: Any, **_: Any) -> Any:
        (row,) = train_dataset
        assert row["prompt"][-1]["content"].endswith("Tool calls left: 4")
        environments = [environment_factory(), environment_factory()]
        for environment in environments:
            assert environment.reset(**row) is None
        first, second = (
            {n: m for n, m in inspect.getmembers(e, inspect.ismethod) if not n.startswith("_")}
            for e in environments
        )
        assert first.keys() == {"reset", "explain", "run_on_sample", "check"}
        assert str(inspect.signature(first["check"])) == "(query: str) -> str"
        assert "\nArgs:\n    query: One SELECT" in str(first["check"].__doc__)
        for name in ("explain", "run_on_sample", "check", "explain", "explain"):
            outputs.append(first[name](query=WRONG))
        outputs.append(second["explain"](query="SELECT"))
        columns = {name: [value] * 2 for name, value in row.items()}
        completions = [[{"role": "assistant", "content": reply(sql)}] for sql in (RIGHT, WRONG)]
        rewards.extend(reward_funcs(completions=completions, environments=environments, **columns))
        return SimpleNamespace(train=lambda: None)

    example(
        "trl_grpo.py",
        "scripted",
        trl=SimpleNamespace(GRPOTrainer=trainer, GRPOConfig=lambda *_, **__: None),
        datasets=SimpleNamespace(Dataset=SimpleNamespace(from_list=list)),
    )

    plan, rows, difference, last, over, failed = outputs
    assert "Seq Scan on t (actual rows=" in plan
    assert rows.startswith("On the sample it returns")
    assert "INSERT INTO t" in difference
    assert last.endswith("left: 0")
    assert over == "Error: no tool calls are left; give your answer"
    assert failed.endswith("left: 3")
    assert rewards[0] >= 0.5
    assert rewards[1] <= 0.25


def test_verl(example: Example, tmp_path: Path, capsys: pytest.CaptureFixture[str]) -> None:
    example("verl_data.py", str(tmp_path))

    options = dict(line.split("=", 1) for line in capsys.readouterr().out.splitlines())
    function = "reward.custom_reward_function"
    module = importlib.import_module(options[f"{function}.path"].removeprefix("pkg://"))
    (row,) = pq.ParquetFile(options["data.val_files"]).read().to_pylist()
    assert [message["role"] for message in row["prompt"]] == ["system", "user"]

    def score(sql: str) -> Any:
        return getattr(module, options[f"{function}.name"])(
            data_source=row["data_source"],
            solution_str=reply(sql),
            ground_truth=row["reward_model"]["ground_truth"],
            extra_info=row["extra_info"],
            tasks=options[f"+{function}.reward_kwargs.tasks"],
        )

    with ThreadPoolExecutor() as threads:
        right, wrong = threads.map(score, (RIGHT, WRONG))
    assert right["score"] >= 0.5
    assert wrong["score"] <= 0.25
    assert (right["acc"], wrong["acc"], right["ungradable"]) == (1, 0, 0)


def test_inspect(example: Example) -> None:
    outputs: list[str] = []
    scores: list[Any] = []

    async def generate(state: Any, tool_calls: str) -> Any:
        """A model that calls a tool whenever it may."""
        if tool_calls == "single":
            outputs.append(await state.tools[len(outputs) % 3](query=WRONG))
            state.messages.append(SimpleNamespace(role="tool"))
        else:
            assert state.tool_choice == "none"
            state.output = SimpleNamespace(completion=reply(RIGHT))
        return state

    def evaluate(task: Any, model: str) -> None:
        (sample,) = task.dataset
        state = SimpleNamespace(messages=sample.input, metadata=sample.metadata)
        scores.append(asyncio.run(task.scorer(asyncio.run(task.solver(state, generate)), None)))

    def same(function: Any) -> Any:
        return function

    records = ["Task", "Sample", "ChatMessageSystem", "ChatMessageUser", "Score", "mean", "stderr"]
    types = ["Scorer", "Target", "Generate", "Solver", "TaskState", "Tool"]
    everything = SimpleNamespace(
        **dict.fromkeys(records + types, SimpleNamespace),
        task=same,
        solver=same,
        scorer=lambda metrics: same,
        ToolDef=lambda call, name: SimpleNamespace(as_tool=lambda: call),
        eval=evaluate,
    )
    parts = ["", ".dataset", ".model", ".scorer", ".solver", ".tool"]

    example("inspect_eval.py", "scripted", **{f"inspect_ai{part}": everything for part in parts})

    assert [output[-7:] for output in outputs] == ["left: 3", "left: 2", "left: 1", "left: 0"]
    assert scores[0].value >= 0.5
    assert scores[0].metadata["verdict"] == "correct"


def test_a_local_server_ends_with_a_python_that_is_killed(pack: Path) -> None:
    script = (
        "import os, sys; from queryarena._server import Client;"
        "client = Client(engine='h2', tasks=sys.argv[1]);"
        "print(client.get('/health')['status'], flush=True); os.kill(os.getpid(), 9)"
    )
    # The server shares the standard error, so this returns only once the server has gone.
    ended = subprocess.run(
        [sys.executable, "-c", script, pack], capture_output=True, timeout=300, check=False
    )
    assert (ended.returncode, ended.stdout) == (-9, b"healthy\n")
