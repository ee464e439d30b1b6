import json
from pathlib import Path

import pytest

import queryarena
from queryarena._server import Client
from queryarena.prompts import main


def test_rows_are_conversations_and_splits_share_no_task() -> None:
    server = Client(engine="h2")
    server.get("/health")
    train = queryarena.prompt_dataset(variants=2, prompt_version=1, engine="h2")
    test = queryarena.prompt_dataset("test", prompt_version=1, engine="h2")
    assert {row["seed"] for row in train} == {0, 1}
    assert len({json.dumps(row["prompt"]) for row in train}) == len(train)
    assert {row["task_id"] for row in train}.isdisjoint(row["task_id"] for row in test)
    for row in train + test:
        assert row.keys() == {"prompt", "task_id", "seed", "difficulty", "prompt_version"}
        assert [message["role"] for message in row["prompt"]] == ["system", "user"]


def test_the_command_prints_a_users_own_tasks(
    pack: Path, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]
) -> None:
    monkeypatch.setattr("sys.argv", ["queryarena-prompts", "--tasks", str(pack)])
    main()
    row = json.loads(capsys.readouterr().out)
    assert (row["task_id"], row["prompt_version"]) == ("positive", 2)
    assert "Seq Scan on t (actual rows=" in row["prompt"][1]["content"]

    for options, cause in [
        (["--tasks", str(pack), "--split", "dev"], "no split 'dev'"),
        (["--tasks", str(pack.with_name("absent.yaml"))], "absent.yaml"),
    ]:
        monkeypatch.setattr("sys.argv", ["queryarena-prompts", *options])
        with pytest.raises(SystemExit, match="2"):
            main()
        assert cause in capsys.readouterr().err
