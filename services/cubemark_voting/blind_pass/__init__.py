"""One person's private, blind pass over two models' work: its rules, and the site that serves it."""
