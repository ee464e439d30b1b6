"""Measures loading and random legal play from Python, beside JoinGym's own environment.

Only the processor time inside reset and step counts, so the policy's speed does not. The
contestants take turns, and the median of their rounds is printed.
"""

import argparse
import importlib
import json
import statistics
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import queryarena

ROUNDS = 9
SECONDS_A_ROUND = 0.25
JAVA_STEPS = 2_000_000
BATCH_SIZES = (64, 256, 1024)


def single_rate(env: Any) -> float:
    random = np.random.default_rng()
    steps, seconds, done = 0, 0.0, True
    while seconds < SECONDS_A_ROUND:
        if done:
            start = time.thread_time()
            info = env.reset()[1]
            seconds += time.thread_time() - start
        legal = np.flatnonzero(info["action_mask"])
        action = legal[random.integers(len(legal))]
        start = time.thread_time()
        _, _, done, _, info = env.step(action)
        seconds += time.thread_time() - start
        steps += 1
    return steps / seconds


def vector_rate(envs: Any) -> float:
    envs.reset()
    steps, seconds, restarting = 0, 0.0, 0
    while seconds < SECONDS_A_ROUND:
        actions = envs.sample_actions()
        start = time.thread_time()
        terminated = envs.step(actions)[2]
        seconds += time.thread_time() - start
        # A finished episode spends its next call on a reset, which is no step.
        steps += envs.num_envs - restarting
        restarting = int(np.count_nonzero(terminated))
    return steps / seconds


def java_rate(env: Any) -> float:
    start = time.thread_time()
    env._rules.java.playRandomly(JAVA_STEPS)
    return JAVA_STEPS / (time.thread_time() - start)


def timed(label: str, work: Callable[[], Any]) -> Any:
    start = time.perf_counter()
    result = work()
    print(f"{label:<34}{time.perf_counter() - start:>12.2f} s", flush=True)
    return result


def read_arguments(imdb: Path) -> tuple[dict[str, list[str]], dict[str, Any]]:
    tables = [
        line.strip(") ").split("(") for line in (imdb / "schema.txt").read_text().splitlines()
    ]
    schema = {name.strip(): [c.strip() for c in columns.split(",")] for name, columns in tables}
    return schema, {f.stem: json.loads(f.read_text()) for f in (imdb / "joingym").glob("q*.json")}


def race(contestants: dict[str, Callable[[], float]]) -> None:
    rounds = [[measure() for measure in contestants.values()] for _ in range(ROUNDS)]
    rates = [statistics.median(column) for column in zip(*rounds, strict=True)]
    for name, rate in zip(contestants, rates, strict=True):
        print(f"{name:<34}{rate:>12,.0f} steps/s {rate / rates[0]:>7.1f} x", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("joingym", type=Path, help="a checkout of kaiwenw/JoinGym")
    checkout = parser.parse_args().joingym
    sys.path.append(str(checkout / "join-optimization"))
    # It registers the same ids as we do, and takes the logarithm of empty joins.
    warnings.simplefilter("ignore")
    upstream = importlib.import_module("join_optimization.envs")

    timed("fetch_joingym", partial(queryarena.fetch_joingym, checkout))
    arguments = timed("reading the JSON files", partial(read_arguments, checkout / "imdb"))
    for shape in ("Left", "Bushy"):
        print(f"\n{shape}")
        name = f"JoinOptEnv{shape}"
        theirs = timed("upstream, from the JSON", partial(getattr(upstream, name), *arguments))
        ours = timed("ours, from the JSON", partial(getattr(queryarena, name), *arguments))
        contestants: dict[str, Callable[[], float]] = {
            "upstream": partial(single_rate, theirs),
            "ours": partial(single_rate, ours),
        }
        for size in BATCH_SIZES:
            envs = getattr(queryarena, f"{shape}VectorEnv")(size, dataset="joingym")
            contestants[f"ours, {size} at once"] = partial(vector_rate, envs)
        views = getattr(queryarena, f"{shape}VectorEnv")(size, dataset="joingym", copy=False)
        contestants[f"ours, {size} at once, no copy"] = partial(vector_rate, views)
        contestants["ours, in Java"] = partial(java_rate, views)
        # These few queries' counts stay in the processor's cache.
        firsts = {name: query for name, query in arguments[1].items() if name.endswith("_0")}
        cached = getattr(queryarena, name)(arguments[0], firsts)
        contestants["ours, in Java, a query a template"] = partial(java_rate, cached)
        race(contestants)


if __name__ == "__main__":
    main()
