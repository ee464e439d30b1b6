import copy
import gzip
import json
import math
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import queryarena

LEFT = "join_optimization_left-v0"
BUSHY = "join_optimization_bushy-v0"


def test_recorded_upstream_episodes_replay(shared_data: Callable[[str], Path]) -> None:
    queryarena.fetch_joingym(shared_data("joingym.tar.gz"))
    with gzip.open(shared_data("joingym-traces.jsonl.gz")) as lines:
        episodes = [json.loads(line) for line in lines]
    envs: dict[tuple[str, bool, bool], Any] = {}
    for episode in episodes:
        dataset, bushy, cartesian = key = episode["dataset"], episode["bushy"], episode["cartesian"]
        if key not in envs:
            envs[key] = gym.make(
                BUSHY if bushy else LEFT, dataset=dataset, disable_cartesian_product=not cartesian
            )
        replay(episode, envs[key])
    assert (len(episodes), len(envs)) == (400, 8)
    assert len(gym.make(LEFT, dataset="joingym", split="test").query_ids) == 660


def replay(episode: dict[str, Any], env: Any) -> None:
    observation, info = env.reset(options={"query_id": episode["query_id"]})
    assert shown(observation, info) == (episode["reset_obs"], episode["reset_legal"])
    assert info["query_id"] == episode["query_id"]
    assert info["min_plan_cost"] == episode["min_plan_cost"]
    for step in episode["steps"]:
        observation, reward, terminated, truncated, info = env.step(np.int64(step["action"]))
        log_rows = -math.inf if step["log_cardinality"] is None else step["log_cardinality"]
        assert shown(observation, info) == (step["obs"], step["legal"])
        assert (terminated, truncated) == (step["done"], False)
        assert reward == pytest.approx(step["reward"], abs=1e-12)
        assert info["log_cardinality"] == pytest.approx(log_rows, abs=1e-12)
    assert isinstance(env.cumulative_cardinality, int)
    assert env.cumulative_cardinality == pytest.approx(episode["cumulative_cardinality"], rel=1e-12)


def shown(observation: Any, info: dict[str, Any]) -> tuple[dict[str, float], list[int]]:
    assert (observation.dtype, info["action_mask"].dtype) == (np.float32, np.float64)
    values = {str(index): float(observation[index]) for index in np.flatnonzero(observation)}
    return values, np.flatnonzero(info["action_mask"]).tolist()


@pytest.mark.parametrize("env_id", [LEFT, BUSHY])
def test_gymnasiums_checker_passes_on_legal_actions(
    env_id: str, chains: dict[str, Any], monkeypatch: pytest.MonkeyPatch
) -> None:
    env = gym.make(env_id, **chains)
    step = env.step

    def legal_step(action: int) -> Any:
        legal = np.flatnonzero(env.action_masks())
        return step(legal[action % len(legal)])

    monkeypatch.setattr(env, "step", legal_step)
    check_env(env)


def test_ids_come_back_as_they_were_given(chains: dict[str, Any]) -> None:
    env = gym.make(LEFT, **chains)
    env.reset(seed=1)
    assert {env.reset()[1]["query_id"] for _ in range(50)} == set(env.query_ids) == {2, 3, 4, 5}
    assert env.reset(options={"query_id": np.int64(3)})[1]["query_id"] == 3
    with pytest.raises(ValueError, match="no query has the id 'q3'; one is 2"):
        env.reset(options={"query_id": "q3"})


def test_a_refused_action_leaves_the_episode_and_earlier_arrays_alone(
    chains: dict[str, Any],
) -> None:
    env = gym.make(LEFT, **chains)
    with pytest.raises(ValueError, match="call reset first"):
        env.step(0)
    opening, info = env.reset(options={"query_id": 3})
    env.step(0)
    for masked in (0, 2, -1, 2**32 + 1):
        with pytest.raises(ValueError, match=r"the legal actions are \[1\]"):
            env.step(masked)
    with pytest.raises(TypeError):
        env.step(1.5)
    with pytest.raises(ValueError, match="before all relations are joined"):
        env.score()
    env.step(np.array([1]))
    assert env.step(2)[2]
    with pytest.raises(ValueError, match="the episode is over"):
        env.step(0)
    assert not opening[10:20].any()
    assert info["action_mask"].tolist() == [1, 1, 1, 0, 0]


def test_options_and_scores_use_the_exact_optimum(chains: dict[str, Any]) -> None:
    options = {"true_optimum": True, "log_inputs": True, "log_costs": True}
    env = gym.make(LEFT, **chains, disable_cartesian_product=False, **options)
    observation, info = env.reset(options={"query_id": 3})
    rewards = [env.step(action)[1] for action in (0, 2, 1)]
    assert info["min_plan_cost"] == 20 + 30
    assert observation[20] == pytest.approx(math.log(11) / math.log(121))
    assert rewards == pytest.approx([0, -math.log1p(100 / 50), -math.log1p(30 / 50)])
    assert env.score() == queryarena.Score("((a join c) join b)", 130, 50, 2.6, 0.13)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_continues_the_episode(chains: dict[str, Any], clone: Callable[[Any], Any]) -> None:
    env = gym.make(LEFT, **chains)
    env.reset(seed=1, options={"query_id": 3})
    env.step(1)
    other = clone(env)
    for each, actions in ((env, (0, 2)), (other, (2, 0))):
        for action in actions:
            each.step(action)
    assert (env.score().plan, other.score().plan) == ("((b join a) join c)", "((b join c) join a)")
    assert [env.reset()[1]["query_id"] for _ in range(9)] == [
        other.reset()[1]["query_id"] for _ in range(9)
    ]


def test_bad_arguments_name_their_cause(chains: dict[str, Any]) -> None:
    with pytest.raises(ValueError, match="give db_schema and join_contents, or dataset"):
        gym.make(LEFT, **chains, dataset="job")
    with pytest.raises(ValueError, match="split must be one of train, val, test"):
        gym.make(LEFT, dataset="job", split="dev")
    with pytest.raises(ValueError, match="no dataset or folder is named 'jobs'"):
        gym.make(LEFT, dataset="jobs")
    chains["join_contents"][3]["sizes"].pop()
    with pytest.raises(ValueError, match=r"query 3: no cardinality for \[b, c\]"):
        gym.make(LEFT, **chains)


def test_a_reset_draws_from_train_unless_told_otherwise() -> None:
    train, test = (
        set(queryarena.JoinOptEnvLeft(dataset="shop", split=split).query_ids)
        for split in ("train", "test")
    )
    env = queryarena.JoinOptEnvLeft(dataset="shop")
    assert {env.reset(seed=seed)[1]["query_id"] for seed in range(100)} <= train
    assert env.reset(options={"query_id": min(test)})[1]["query_id"] == min(test)
    assert set(gym.make_vec(LEFT, 100, dataset="shop").reset(seed=1)[1]["query_id"]) <= train
    held_out = gym.make_vec(LEFT, 100, dataset="shop", split="test")
    assert set(held_out.reset(seed=1)[1]["query_id"]) <= test
