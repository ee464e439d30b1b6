from typing import Any

import gymnasium as gym
import pytest
from gymnasium.wrappers.vector import RecordEpisodeStatistics
from numpy.testing import assert_array_equal

import queryarena

SIZE = 7


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
@pytest.mark.parametrize("env_id", ["join_optimization_left-v0", "join_optimization_bushy-v0"])
def test_it_plays_as_gymnasiums_own_loop_does(
    env_id: str, mode: str, chains: dict[str, Any]
) -> None:
    # With one query, both draw the same.
    chains["join_contents"] = {5: chains["join_contents"][5]}
    batch = gym.make_vec(env_id, SIZE, autoreset_mode=mode, **chains)
    loop = gym.make_vec(env_id, SIZE, "sync", {"autoreset_mode": mode}, **chains)
    assert (batch.observation_space, batch.action_space) == (
        loop.observation_space,
        loop.action_space,
    )
    assert_array_equal(batch.reset(seed=1)[0], loop.reset()[0])
    for _ in range(20):
        actions = batch.sample_actions()
        (*arrays, info), (*expected_arrays, expected_info) = batch.step(actions), loop.step(actions)
        for array, expected in zip(arrays, expected_arrays, strict=True):
            assert_array_equal(array, expected, strict=True)
        for key in expected_info.keys() - {"final_info"}:
            assert_array_equal(list(info[key]), list(expected_info[key]), key)
        if "final_info" in expected_info:
            assert_array_equal(
                info["final_info"]["log_cardinality"],
                expected_info["final_info"]["log_cardinality"],
            )


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_episodes_of_different_lengths_end_apart(mode: str, chains: dict[str, Any]) -> None:
    envs = queryarena.LeftVectorEnv(2, autoreset_mode=mode, **chains)
    envs.reset(options={"query_id": [3, 2]})
    envs.step([0, 0])
    _, _, terminated, _, info = envs.step([1, 1])
    last = info.get("final_info", info)
    assert terminated.tolist() == [False, True]
    assert (last["query_id"][1], last["cumulative_cardinality"][1]) == (2, 20)
    assert info["action_mask"][1].any() == (mode == "SameStep")
    assert envs.step([2, 0])[2].tolist() == [True, False]


def test_a_seed_fixes_queries_and_sampled_actions(chains: dict[str, Any]) -> None:
    envs = queryarena.BushyVectorEnv(SIZE, **chains)

    def rollout(seed: int) -> list[Any]:
        envs.reset(seed=seed)
        return [envs.step(envs.sample_actions())[0].tolist() for _ in range(12)]

    assert rollout(1) == rollout(1) != rollout(2)


def test_one_masked_action_moves_no_episode(chains: dict[str, Any]) -> None:
    envs = queryarena.LeftVectorEnv(2, **chains)
    with pytest.raises(ValueError, match="call reset first"):
        envs.step([0, 0])
    envs.reset(options={"query_id": 2})
    with pytest.raises(ValueError, match="environment 1: action 4 is not legal"):
        envs.step([0, 4])
    for malformed in ([0], [0.0, 1.0], [[0, 1]]):
        with pytest.raises(ValueError, match="expected 2 integers"):
            envs.step(malformed)
    assert not envs.step([0, 0])[2].any()


@pytest.mark.parametrize("copy", [True, False])
def test_only_copies_outlast_the_next_step(copy: bool, chains: dict[str, Any]) -> None:
    envs = queryarena.LeftVectorEnv(1, copy=copy, **chains)
    opening, info = envs.reset(options={"query_id": 2})
    envs.step([0])
    assert (not opening[0, 10:20].any(), info["action_mask"][0, 0]) == (copy, copy)
    assert opening.flags.writeable == copy


def test_gymnasiums_wrappers_count_its_episodes(chains: dict[str, Any]) -> None:
    envs = RecordEpisodeStatistics(queryarena.BushyVectorEnv(2, **chains))
    envs.reset(options={"query_id": 2})
    _, rewards, _, _, info = envs.step([0, 0])
    assert info["episode"]["r"].tolist() == rewards.tolist() == [(1000 - 20) / 100_000] * 2
