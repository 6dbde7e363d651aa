"""Runs: `plans` says what is needed, `batches` does it, `ledger` keeps what was paid for, and `reports` reads it."""
