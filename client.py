"""Plays the rewrite game on a server, such as `queryarena serve` or a Space."""

from typing import Any

from openenv.core.client_types import StepResult
from openenv.core.env_client import EnvClient
from openenv.core.env_server.types import State

from .models import QueryarenaAction, QueryarenaObservation


class QueryarenaEnv(EnvClient[QueryarenaAction, QueryarenaObservation, State]):
    def _step_payload(self, action: QueryarenaAction) -> dict[str, Any]:
        return action.model_dump()

    def _parse_result(self, payload: dict[str, Any]) -> StepResult[QueryarenaObservation]:
        outcome = {"reward": payload["reward"], "done": payload["done"]}
        return StepResult(QueryarenaObservation(**payload["observation"], **outcome), **outcome)

    def _parse_state(self, payload: dict[str, Any]) -> State:
        return State(**payload)
