"""QueryArena from Python. Importing it registers JoinGym's ids with Gymnasium."""

import gymnasium

from queryarena.env import JoinOptEnvBushy, JoinOptEnvLeft, Score
from queryarena.episode import RewriteEpisode
from queryarena.prompts import prompt_dataset
from queryarena.queries import fetch_joingym
from queryarena.reward import RewriteReward
from queryarena.vector import BushyVectorEnv, LeftVectorEnv

__all__ = [
    "BushyVectorEnv",
    "JoinOptEnvBushy",
    "JoinOptEnvLeft",
    "LeftVectorEnv",
    "RewriteEpisode",
    "RewriteReward",
    "Score",
    "fetch_joingym",
    "prompt_dataset",
]

for _shape in ("Left", "Bushy"):
    # The game enforces the order of calls itself, and a wrapper would hide its attributes.
    gymnasium.register(
        f"join_optimization_{_shape.lower()}-v0",
        entry_point=f"queryarena:JoinOptEnv{_shape}",
        vector_entry_point=f"queryarena:{_shape}VectorEnv",
        order_enforce=False,
        disable_env_checker=True,
    )
