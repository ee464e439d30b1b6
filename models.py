"""The rewrite game's action and observation, under the names that OpenEnv derives from ours."""

from openenv.core.env_server.types import Action, Observation
from pydantic import ConfigDict


class QueryarenaAction(Action):
    """A query, or a model's whole reply."""

    rewritten_query: str


class QueryarenaObservation(Observation):
    """Each field that the server's /schema lists is an attribute."""

    model_config = ConfigDict(extra="allow")
