"""Providers' batch APIs, which sell the same calls for less in return for waiting up to a day."""
