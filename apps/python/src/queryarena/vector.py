"""Many episodes at once, stepped inside Java."""

from typing import Any, ClassVar

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from queryarena._games import Games, Rules
from queryarena._jvm import PythonErrors


class _JoinVectorEnv(VectorEnv[NDArray[np.float32], ArrayLike, NDArray[Any]]):
    """A batch of episodes. Further options are those of the single environment.

    Args:
        autoreset_mode: with ``NextStep``, a finished episode shows an empty mask, ignores its next
            action and starts again. With ``SameStep`` it starts again at once.
        copy: if false, observations and masks are live views that the next call overwrites.
            The observations are then read-only.
    """

    _bushy: ClassVar[bool]

    def __init__(
        self,
        num_envs: int = 1,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        copy: bool = True,
        render_mode: None = None,
        **options: Any,
    ) -> None:
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        if self.autoreset_mode is AutoresetMode.DISABLED:
            raise ValueError("autoreset_mode must be 'NextStep' or 'SameStep'")
        self.metadata = {"autoreset_mode": self.autoreset_mode}
        self.num_envs = num_envs
        self._copy = copy
        self._rules = Rules(self._bushy, **options)
        self._games = Games(self._rules, num_envs)
        self._ids = np.fromiter(self._rules.query_ids, dtype=object)
        self.query_ids = list(self._rules.query_ids)
        self.single_observation_space = self._rules.observation_space()
        self.single_action_space = self._rules.action_space()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.float32], dict[str, Any]]:
        """``options["query_id"]`` is one id, or one for each environment."""
        super().reset(seed=seed)
        if seed is not None:
            self._games.java.seed(int(self.np_random.integers(2**63)))
        if options and "query_id" in options:
            wanted = np.asarray(options["query_id"], dtype=object)
            if wanted.shape not in ((), (self.num_envs,)):
                raise ValueError(f"give one query_id or {self.num_envs}, not {wanted.size}")
            indexes = [self._rules.index_of(one) for one in np.broadcast_to(wanted, self.num_envs)]
            for row, index in enumerate(indexes):
                self._games.java.reset(row, index)
        else:
            self._games.java.resetAll()
        return self._share(self._games.observations), self._info()

    def step(
        self, actions: ArrayLike
    ) -> tuple[NDArray[np.float32], NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        """If any action is masked, this raises ValueError and no episode moves."""
        games = self._games
        actions = np.asarray(actions)
        if actions.shape != (self.num_envs,) or actions.dtype.kind not in "iu":
            raise ValueError(
                f"expected {self.num_envs} integers, not {actions.dtype} of shape {actions.shape}"
            )
        games.actions[:] = actions
        with PythonErrors():
            games.java.step(True)
        rewards, terminated = games.rewards.copy(), games.terminated.copy()
        final = {}
        if self.autoreset_mode is AutoresetMode.SAME_STEP and terminated.any():
            final = self._final(terminated)
            games.java.resetFinished()
        truncated = np.zeros_like(terminated)
        return self._share(games.observations), rewards, terminated, truncated, self._info() | final

    def sample_actions(self) -> NDArray[np.int64]:
        """A legal action for each environment, drawn uniformly. ``reset`` seeds the draws."""
        self._games.java.sampleActions()
        return self._games.actions.copy()

    def _share(self, view: NDArray[Any]) -> NDArray[Any]:
        return view.copy() if self._copy else view

    def _info(self) -> dict[str, Any]:
        info = {"action_mask": self._share(self._games.masks), **self._episodes()}
        return _flagged(info, np.ones(self.num_envs, dtype=np.bool_))

    def _episodes(self) -> dict[str, Any]:
        games = self._games
        return {
            "query_id": self._ids[games.query_indexes],
            "min_plan_cost": games.min_plan_costs.copy(),
            "log_cardinality": games.log_cardinalities.copy(),
            "cumulative_cardinality": games.cumulative_cardinalities.copy(),
        }

    def _final(self, terminated: NDArray[np.bool_]) -> dict[str, Any]:
        observations = np.full(self.num_envs, None)
        observations[terminated] = np.fromiter(self._games.observations[terminated], dtype=object)
        final = {"final_obs": observations, "final_info": _flagged(self._episodes(), terminated)}
        return _flagged(final, terminated)


def _flagged(info: dict[str, Any], present: NDArray[np.bool_]) -> dict[str, Any]:
    """Gymnasium tells under ``_key`` which environments have a value for ``key``."""
    return info | {f"_{key}": present.copy() for key in info}


class LeftVectorEnv(_JoinVectorEnv):
    """A batch of ``JoinOptEnvLeft``."""

    _bushy = False


class BushyVectorEnv(_JoinVectorEnv):
    """A batch of ``JoinOptEnvBushy``."""

    _bushy = True
