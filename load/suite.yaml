# Votes cast in a suite of this name count on its own board only, and the arena never lists it.
name: load-test
description: Random votes by a load test, on builds by mock models. They measure nothing.
grid: 64
palette: simple
# Unlike any real suite's conditions, so that no real board lists these entrants either.
instructions: This suite is for load tests. Run only mock models on it.
prompts:
  - A load test's first prompt
  - A load test's second prompt
  - A load test's third prompt
  - A load test's fourth prompt
