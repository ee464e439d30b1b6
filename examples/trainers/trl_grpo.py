"""GRPO with tools: python trl_grpo.py MODEL [PACK]"""

import sys
from functools import partial

import queryarena
from trl import GRPOConfig, GRPOTrainer

from datasets import Dataset

model, pack = sys.argv[1], sys.argv[2] if len(sys.argv) > 2 else None

trainer = GRPOTrainer(
    model=model,
    args=GRPOConfig("results/grpo", max_completion_length=2048, max_tool_calling_iterations=4),
    train_dataset=Dataset.from_list(
        queryarena.prompt_dataset("train", variants=20, max_tool_calls=4, tasks=pack)
    ),
    reward_funcs=queryarena.RewriteReward(tasks=pack),
    # To train without tools, leave out this line and max_tool_calls.
    environment_factory=partial(queryarena.RewriteEpisode, tasks=pack),
)
trainer.train()
