"""Two steps of GRPO on fresh puzzles. It needs `pip install trl`, and is sized for a laptop's processor.

To learn anything, raise the number of rows, `max_steps` and `max_completion_length`, and choose a larger model.
"""

from itertools import islice

from datasets import Dataset
from trl import GRPOConfig, GRPOTrainer

import cubemark

stream = cubemark.training_stream("puzzle", difficulty=1, seed=0)
trainer = GRPOTrainer(
    model="HuggingFaceTB/SmolLM2-135M-Instruct",
    train_dataset=Dataset.from_list(list(islice(stream.rows(), 2))),
    reward_funcs=[stream.reward, stream.partial_reward],
    args=GRPOConfig(
        output_dir="grpo",
        max_steps=2,
        per_device_train_batch_size=2,
        num_generations=2,
        max_completion_length=8,
        logging_steps=1,
        use_cpu=True,
        bf16=False,
    ),
)
trainer.train()
