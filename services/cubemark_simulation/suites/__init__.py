"""Generating private suites for the operator: the routes, the job, and what a track brings to them."""
