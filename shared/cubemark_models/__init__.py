"""Calling a language model: providers, retries, tokens and prices."""
