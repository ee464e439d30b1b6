"""JoinGym's two environments, under their own names."""

import operator
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import gymnasium
import numpy as np
from numpy.typing import NDArray

from queryarena._games import Games, Rules
from queryarena._jvm import PythonErrors


@dataclass(frozen=True)
class Score:
    """A finished plan beside the best one of its mode, as the leaderboard measures it."""

    plan: str
    cost: float
    optimum: float
    multiple: float
    upstream_multiple: float


class _JoinEnv(gymnasium.Env[NDArray[np.float32], Any]):
    """One episode at a time. The options are those of ``Rules``."""

    _bushy: ClassVar[bool]

    def __init__(
        self,
        db_schema: Mapping[str, Iterable[str]] | None = None,
        join_contents: Mapping[Any, Any] | None = None,
        disable_cartesian_product: bool = True,
        *,
        render_mode: None = None,
        **options: Any,
    ) -> None:
        self._rules = Rules(
            self._bushy, db_schema, join_contents, disable_cartesian_product, **options
        )
        self._games = Games(self._rules, 1)
        self._query_index: int | None = None
        self._played: list[int] = []
        self.query_ids = list(self._rules.query_ids)
        self.observation_space = self._rules.observation_space()
        self.action_space = self._rules.action_space()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.float32], dict[str, Any]]:
        """Starts on ``options["query_id"]``, or else on a query drawn from the split."""
        super().reset(seed=seed)
        if options and "query_id" in options:
            index = self._rules.index_of(options["query_id"])
        else:
            drawn = self._rules.drawn_indexes
            index = int(drawn[self.np_random.integers(len(drawn))])
        games = self._games
        games.java.reset(0, index)
        self._query_index = index
        self._played = []
        return games.observations[0].copy(), {
            "action_mask": games.masks[0].astype(np.float64),
            "query_id": self._rules.query_ids[index],
            "min_plan_cost": games.min_plan_costs.item(),
        }

    def step(self, action: Any) -> tuple[NDArray[np.float32], float, bool, bool, dict[str, Any]]:
        """Plays an int, or an array or tensor that holds one. A masked action is a ValueError."""
        number = operator.index(action.item() if hasattr(action, "item") else action)
        games = self._games
        games.actions[0] = number
        with PythonErrors():
            games.java.step(False)
        self._played.append(number)
        info = {
            "action_mask": games.masks[0].astype(np.float64),
            "log_cardinality": games.log_cardinalities.item(),
        }
        observation = games.observations[0].copy()
        return observation, games.rewards.item(), games.terminated.item(), False, info

    @property
    def cumulative_cardinality(self) -> int:
        """The rows of all joins so far."""
        return int(self._games.cumulative_cardinalities.item())

    def action_masks(self) -> NDArray[np.bool_]:
        """True at each legal action, under the name that MaskablePPO looks for."""
        return np.array(self._games.masks[0])

    def score(self) -> Score:
        """Grades the finished episode against the exact optimum."""
        game = self._games.java.game(0)
        with PythonErrors():
            score = self._rules.java.score(game)
        return Score(
            plan=str(game.plan().text(game.query().graph())),
            cost=float(score.cost()),
            optimum=float(score.optimum()),
            multiple=float(score.multiple()),
            upstream_multiple=float(score.upstreamMultiple()),
        )

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_games"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A copy replays the episode so far, so that a tree search can branch from it."""
        vars(self).update(state)
        self._games = Games(self._rules, 1)
        self._played = list(self._played)
        if self._query_index is not None:
            self._games.java.reset(0, self._query_index)
            for action in self._played:
                self._games.actions[0] = action
                self._games.java.step(False)


class JoinOptEnvLeft(_JoinEnv):
    """Left-deep plans: an action is a table, which is joined to all those chosen before."""

    _bushy = False


class JoinOptEnvBushy(_JoinEnv):
    """Bushy plans: an action is a pair of tables, and merges the trees that hold them."""

    _bushy = True
