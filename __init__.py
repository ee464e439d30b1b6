"""OpenEnv's client of the rewrite game. `openenv push` wants these files beside openenv.yaml."""

from .client import QueryarenaEnv
from .models import QueryarenaAction, QueryarenaObservation

__all__ = ["QueryarenaAction", "QueryarenaEnv", "QueryarenaObservation"]
