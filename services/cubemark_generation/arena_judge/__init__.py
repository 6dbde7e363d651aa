"""A vision model as the arena's voter. It is asked here, where the keys are; the voting service chooses the pairs."""
