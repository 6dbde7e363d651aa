"""Who may do what: API keys, sealed tokens and rate limits."""
