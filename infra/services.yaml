# Written by `make format` from cubemark_runtime/topology.py. Do not edit.
generation:
  paths:
  - /api/v1/suites
  - /api/v1/runs
  - /api/v1/samples
  - /api/v1/imports
  - /api/v1/operator
  - /mcp
  calls:
  - sandbox
  - export
  - scoring
  - voting
  secrets:
  - SECRET
  - SERVICE_TOKEN
  - SANDBOX_TOKEN
  database: true
  blobs: true
  calls_models: true
  job_threads: 4
sandbox:
  paths: []
  calls: []
  secrets:
  - SANDBOX_TOKEN_HASH
  database: false
  blobs: false
  calls_models: false
  job_threads: 0
simulation:
  paths:
  - /api/v1/grid
  - /api/v1/generate
  calls:
  - generation
  secrets:
  - SECRET
  - SERVICE_TOKEN
  database: true
  blobs: false
  calls_models: false
  job_threads: 1
scoring:
  paths:
  - /api/v1/leaderboards/grid
  - /api/v1/leaderboards/scene
  - /api/v1/leaderboards/puzzle
  - /api/v1/results
  - /api/v1/submissions
  calls:
  - generation
  - sandbox
  - export
  - voting
  secrets:
  - SECRET
  - SERVICE_TOKEN
  - SANDBOX_TOKEN
  database: true
  blobs: true
  calls_models: true
  job_threads: 4
export:
  paths:
  - /api/v1/builds
  - /api/v1/scenes
  calls: []
  secrets:
  - SECRET
  - SERVICE_TOKEN
  database: true
  blobs: true
  calls_models: false
  job_threads: 2
voting:
  paths:
  - /api/v1/arena
  - /api/v1/leaderboards/voxel
  calls:
  - generation
  secrets:
  - SECRET
  - SERVICE_TOKEN
  database: true
  blobs: false
  calls_models: false
  job_threads: 1
web:
  paths: []
  calls:
  - generation
  - simulation
  - scoring
  - export
  - voting
  secrets:
  - WEB_SECRET
  database: false
  blobs: false
  calls_models: false
  job_threads: 0
