"""Results as a terminal shows them: tables, figures and progress."""
