# The services, as Terraform sees them. Tests hold this file to cubemark_runtime/topology.py and to ROUTES in
# cubemark/platform.py. `paths` are prefixes; whatever matches none goes to `web`.
# `cpu` (1024 to a core) and `memory` (MiB) size one Fargate task. With `job_threads`, a service also has a worker.

generation:
  paths:
    - /api/v1/suites
    - /api/v1/runs
    - /api/v1/samples
    - /api/v1/imports
    - /api/v1/operator
  calls: [sandbox, export, scoring, voting]
  secrets: [SECRET, SERVICE_TOKEN, SANDBOX_TOKEN]
  database: true
  blobs: true
  calls_models: true
  job_threads: 4
  cpu: 512
  memory: 2048

sandbox:
  secrets: [SANDBOX_TOKEN_HASH]
  cpu: 1024
  memory: 4096

simulation:
  paths:
    - /api/v1/grid
  calls: [generation]
  secrets: [SERVICE_TOKEN]
  cpu: 256
  memory: 1024

scoring:
  paths:
    - /api/v1/leaderboards/grid
    - /api/v1/leaderboards/scene
    - /api/v1/leaderboards/puzzle
    - /api/v1/results
    - /api/v1/submissions
  calls: [generation, sandbox, export, voting]
  secrets: [SECRET, SERVICE_TOKEN, SANDBOX_TOKEN]
  database: true
  blobs: true
  calls_models: true
  job_threads: 4
  cpu: 512
  memory: 2048

export:
  paths:
    - /api/v1/builds
    - /api/v1/scenes
  secrets: [SECRET, SERVICE_TOKEN]
  database: true
  blobs: true
  job_threads: 2
  cpu: 512
  memory: 4096

voting:
  paths:
    - /api/v1/arena
    - /api/v1/leaderboards/voxel
  calls: [generation]
  secrets: [SECRET, SERVICE_TOKEN]
  database: true
  job_threads: 1
  cpu: 512
  memory: 1024

web:
  calls: [generation, simulation, scoring, export, voting]
  secrets: [WEB_SECRET]
  cpu: 256
  memory: 512
