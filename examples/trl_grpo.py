"""Trains a small model with GRPO on the dense reward. It takes the flags of `GRPOConfig`.

Usage: pip install '.[trl]' && python3 examples/trl_grpo.py --output_dir grpo --max_steps 100
"""

from datasets import Dataset
from trl import GRPOConfig, GRPOTrainer, TrlParser

import parlor_games as pg

[config] = TrlParser(GRPOConfig).parse_args_and_config()
tasks = pg.dataset("color-sort", size=1_000, seed=1, colors=4)
rows = [task.to_dict() | {"prompt": [{"role": "user", "content": task.prompt}]} for task in tasks]
trainer = GRPOTrainer(
    "HuggingFaceTB/SmolLM2-135M-Instruct", pg.reward, args=config, train_dataset=Dataset.from_list(rows)
)
trainer.train()
