"""What the command calls in the voting service. `vote_files` is apart so that `rate` loads no database code."""
