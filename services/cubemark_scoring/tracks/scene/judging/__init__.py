"""The judge: which model it is, what it is asked, and what it may spend."""
