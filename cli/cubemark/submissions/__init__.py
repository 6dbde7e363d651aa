"""An outside team's side of a submission: fetching tasks, sending results and checking a receipt."""
