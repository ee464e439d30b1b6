"""Writes verl's data and prints the options to train on it: python verl_data.py FOLDER [PACK]"""

import sys
from pathlib import Path

from queryarena.verl import write_parquet

folder, pack = Path(sys.argv[1]), sys.argv[2] if len(sys.argv) > 2 else None

folder.mkdir(parents=True, exist_ok=True)
write_parquet(folder / "train.parquet", "train", variants=20, tasks=pack)
write_parquet(folder / "validation.parquet", "validation", tasks=pack)

print(f"data.train_files={folder / 'train.parquet'}")
print(f"data.val_files={folder / 'validation.parquet'}")
print("data.max_prompt_length=8192")
print("reward.custom_reward_function.path=pkg://queryarena.verl")
print("reward.custom_reward_function.name=compute_score")
if pack:
    print(f"+reward.custom_reward_function.reward_kwargs.tasks={Path(pack).absolute()}")
