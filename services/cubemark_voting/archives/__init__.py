"""Bringing another arena's builds and votes into this one."""
