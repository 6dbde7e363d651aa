"""Paid work of any kind: its turn order, its concurrency, its budget and its clean stop. Start with `scheduler`."""
