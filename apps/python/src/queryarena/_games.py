"""Java's join-order games, as both kinds of environment hold them."""

import os
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np
from gymnasium import spaces

from queryarena._jvm import PythonErrors, java_class, java_list
from queryarena.queries import load_queries, parse_queries


class Rules:
    """The queries and settings of an environment. Immutable, so copies share it.

    Args:
        db_schema: the columns of each table, as JoinGym takes them.
        join_contents: the parsed JSON of each query by its id, as JoinGym takes it.
        disable_cartesian_product: whether only relations that share an edge may be joined.
        dataset: instead of the first two: ``job``, ``joingym``, ``shop`` or a folder.
        split: ``train``, ``val`` or ``test``. By default a reset draws from ``train``, and
            may name any query of the dataset.
        true_optimum: scale rewards by the exact optimum, not by the stored cost.
        log_inputs: observe selectivities on a logarithmic scale.
        log_costs: reward a join with -ln(1 + rows / min_plan_cost).
    """

    def __init__(
        self,
        bushy: bool,
        /,
        db_schema: Mapping[str, Iterable[str]] | None = None,
        join_contents: Mapping[Any, Any] | None = None,
        disable_cartesian_product: bool = True,
        *,
        dataset: str | os.PathLike[str] | None = None,
        split: str | None = None,
        true_optimum: bool = False,
        log_inputs: bool = False,
        log_costs: bool = False,
    ) -> None:
        self._rebuild = partial(
            Rules,
            bushy,
            db_schema,
            join_contents,
            disable_cartesian_product,
            dataset=dataset,
            split=split,
            true_optimum=true_optimum,
            log_inputs=log_inputs,
            log_costs=log_costs,
        )
        flags = (bushy, not disable_cartesian_product, true_optimum, log_inputs, log_costs)
        with PythonErrors():
            if dataset is not None and db_schema is None and join_contents is None:
                queries, drawn_ids = load_queries(dataset, split)
            elif db_schema and join_contents is not None and dataset is None and split is None:
                queries = parse_queries(db_schema, join_contents)
                drawn_ids = list(queries)
            else:
                raise ValueError("give db_schema and join_contents, or dataset and perhaps split")
            self.java = java_class("python.JoinRules")(
                java_list(queries.values()), *map(bool, flags)
            )
        self.query_ids = tuple(queries)
        self._indexes = {str(query_id): index for index, query_id in enumerate(queries)}
        self.drawn_indexes = np.array([self.index_of(one) for one in drawn_ids], np.int32)

    def index_of(self, query_id: object) -> int:
        """The place of a query, whose id may be given as text or as a number."""
        index = self._indexes.get(str(query_id))
        if index is None:
            raise ValueError(f"no query has the id {query_id!r}; one is {self.query_ids[0]!r}")
        return index

    def observation_space(self) -> spaces.Box:
        game = self.java.game()
        low, high = float(game.observationLow()), float(game.observationHigh())
        return spaces.Box(low, high, (len(game.observation()),), np.float32)

    def action_space(self) -> "spaces.Discrete[np.int64]":
        return spaces.Discrete(int(self.java.game().actionCount()))

    def __deepcopy__(self, memo: dict[int, Any]) -> "Rules":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return self._rebuild, ()


class Games:
    """A batch of games, with live views of the memory that Java reads and writes."""

    def __init__(self, rules: Rules, size: int) -> None:
        with PythonErrors():
            batch = java_class("python.JoinBatch")(rules.java.game(), size, rules.drawn_indexes)
        self.java = batch
        self.actions = np.frombuffer(batch.actions, np.int64)
        self.observations = np.frombuffer(batch.observations, np.float32).reshape(size, -1)
        # A step writes only what changes, so anything written here would stay.
        self.observations.flags.writeable = False
        self.masks = np.frombuffer(batch.masks, np.bool_).reshape(size, -1)
        self.terminated = np.frombuffer(batch.terminated, np.bool_)
        self.rewards = np.frombuffer(batch.rewards, np.float64)
        self.log_cardinalities = np.frombuffer(batch.logCardinalities, np.float64)
        self.cumulative_cardinalities = np.frombuffer(batch.cumulativeCardinalities, np.float64)
        self.min_plan_costs = np.frombuffer(batch.minPlanCosts, np.float64)
        self.query_indexes = np.frombuffer(batch.queryIndexes, np.int64)
