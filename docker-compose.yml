# `docker compose up` serves Cubemark at http://localhost:8000. See docs/deployment.md.
name: cubemark

x-confined: &confined
  read_only: true
  tmpfs: ["/tmp:mode=1777"]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  init: true

x-kept-up: &kept-up
  restart: unless-stopped
  logging: {driver: local}

x-server: &server
  <<: [*confined, *kept-up]
  stop_grace_period: 30s
  depends_on:
    prepare: {condition: service_completed_successfully}

x-worker: &worker
  stop_grace_period: 120s

x-build: &build
  context: .
  dockerfile: infra/Dockerfile

x-proxied: &proxied
  # Docker chooses its networks from these. Only the proxy has a published port, and it rewrites the headers.
  CUBEMARK_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16

x-database: &database
  CUBEMARK_DATABASE_URL: postgresql://cubemark@database:5432/cubemark
  CUBEMARK_QUEUE_URL: http://queue:9324/000000000000/cubemark

x-blobs: &blobs
  CUBEMARK_BLOBS_URL: s3://cubemark
  AWS_ENDPOINT_URL_S3: http://blobs:8333

# The queue checks no keys, but its client will not speak without some.
x-no-blobs: &no-blobs
  AWS_ACCESS_KEY_ID: none
  AWS_SECRET_ACCESS_KEY: none

# Each comes from your shell or from .env, if it is set there.
x-models: &models
  OPENAI_API_KEY:
  OPENAI_BASE_URL:
  ANTHROPIC_API_KEY:
  ANTHROPIC_BASE_URL:
  GOOGLE_API_KEY:
  GEMINI_API_KEY:
  GOOGLE_BASE_URL:
  OPENROUTER_API_KEY:
  OPENROUTER_BASE_URL:
  AZURE_OPENAI_ENDPOINT:
  AZURE_OPENAI_API_KEY:
  AWS_BEARER_TOKEN_BEDROCK:
  AWS_BEDROCK_BASE_URL:
  VERTEX_API_KEY:
  GOOGLE_CLOUD_PROJECT:
  GOOGLE_CLOUD_LOCATION:
  DEEPSEEK_API_KEY:
  XAI_API_KEY:
  GROQ_API_KEY:
  TOGETHER_API_KEY:
  MISTRAL_API_KEY:
  OLLAMA_BASE_URL:
  LLAMACPP_BASE_URL:
  VLLM_BASE_URL:
  CUBEMARK_JUDGE_MODEL:
  CUBEMARK_JUDGE_BASE_URL:
  CUBEMARK_JUDGE_API_KEY:
  CUBEMARK_JUDGE_SETTINGS:

services:
  proxy:
    <<: *server
    image: caddy:2.11.2-alpine
    user: "10001:10001"
    cap_add: [NET_BIND_SERVICE] # its binary is marked with this, and does not start without it
    ports: ["${CUBEMARK_LISTEN:-127.0.0.1:8000}:8000"]
    environment:
      XDG_CONFIG_HOME: /tmp
      XDG_DATA_HOME: /tmp
      CUBEMARK_FRONT_PROXIES:
    volumes:
      - ./infra/compose/Caddyfile:/etc/caddy/Caddyfile:ro
      - ./infra/compose/routes.caddy:/etc/caddy/routes.caddy:ro
    networks: [outside, services]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8000/healthz"]
      interval: 10s
      start_period: 60s
    depends_on:
      generation: {condition: service_healthy}
      simulation: {condition: service_healthy}
      scoring: {condition: service_healthy}
      export: {condition: service_healthy}
      voting: {condition: service_healthy}
      web: {condition: service_healthy}

  generation: &generation
    <<: *server
    build: {<<: *build, args: {SERVICE: generation}}
    command: [serve, generation, --host, 0.0.0.0]
    environment:
      <<: [*proxied, *database, *blobs, *models]
      CUBEMARK_SANDBOX_URL: http://sandbox:8000
      CUBEMARK_EXPORT_URL: http://export:8000
      CUBEMARK_SCORING_URL: http://scoring:8000
      CUBEMARK_VOTING_URL: http://voting:8000
    volumes: ["generation-secrets:/run/cubemark:ro"]
    networks: [services, stores, sandbox, outside]
    extra_hosts: &host ["host.docker.internal:host-gateway"]

  generation-worker:
    <<: [*worker, *generation]
    command: [work, generation, --host, 0.0.0.0]

  sandbox:
    <<: *server
    build: {<<: *build, args: {SERVICE: sandbox}}
    command: [serve, sandbox, --host, 0.0.0.0]
    environment:
      CUBEMARK_SANDBOX_SLOTS: "2"
    volumes: ["sandbox-secrets:/run/cubemark:ro"]
    networks: [sandbox]
    mem_limit: 4g
    pids_limit: 512

  simulation: &simulation
    <<: *server
    build: {<<: *build, args: {SERVICE: simulation}}
    command: [serve, simulation, --host, 0.0.0.0]
    environment:
      <<: [*proxied, *database, *no-blobs]
      CUBEMARK_GENERATION_URL: http://generation:8000
    volumes: ["simulation-secrets:/run/cubemark:ro"]
    networks: [services, stores]

  simulation-worker:
    <<: [*worker, *simulation]
    command: [work, simulation, --host, 0.0.0.0]

  scoring: &scoring
    <<: *server
    build: {<<: *build, args: {SERVICE: scoring}}
    command: [serve, scoring, --host, 0.0.0.0]
    environment:
      <<: [*proxied, *database, *blobs, *models]
      CUBEMARK_GENERATION_URL: http://generation:8000
      CUBEMARK_SANDBOX_URL: http://sandbox:8000
      CUBEMARK_EXPORT_URL: http://export:8000
      CUBEMARK_VOTING_URL: http://voting:8000
    volumes: ["scoring-secrets:/run/cubemark:ro"]
    networks: [services, stores, sandbox, outside]
    extra_hosts: *host

  scoring-worker:
    <<: [*worker, *scoring]
    command: [work, scoring, --host, 0.0.0.0]

  export: &export
    <<: *server
    build: {<<: *build, args: {SERVICE: export}}
    command: [serve, export, --host, 0.0.0.0]
    environment:
      <<: [*proxied, *database, *blobs]
    volumes: ["export-secrets:/run/cubemark:ro"]
    networks: [services, stores]

  export-worker:
    <<: [*worker, *export]
    command: [work, export, --host, 0.0.0.0]

  voting: &voting
    <<: *server
    build: {<<: *build, args: {SERVICE: voting}}
    command: [serve, voting, --host, 0.0.0.0]
    environment:
      <<: [*proxied, *database, *no-blobs]
      CUBEMARK_GENERATION_URL: http://generation:8000
    volumes: ["voting-secrets:/run/cubemark:ro"]
    networks: [services, stores]

  voting-worker:
    <<: [*worker, *voting]
    command: [work, voting, --host, 0.0.0.0]

  web:
    <<: *server
    build: {<<: *build, args: {SERVICE: web}}
    command: [serve, web, --host, 0.0.0.0]
    environment:
      <<: *proxied
      CUBEMARK_GENERATION_URL: http://generation:8000
      CUBEMARK_SIMULATION_URL: http://simulation:8000
      CUBEMARK_SCORING_URL: http://scoring:8000
      CUBEMARK_EXPORT_URL: http://export:8000
      CUBEMARK_VOTING_URL: http://voting:8000
    volumes: ["web-secrets:/run/cubemark:ro"]
    networks: [services]

  # The `cubemark` command, on this installation's stores: docker compose run --rm cli keys create NAME
  cli: &cli
    <<: *confined
    profiles: [cli]
    build: {<<: *build, args: {SERVICE: cli}}
    entrypoint: [cubemark]
    environment:
      <<: [*database, *blobs, *models]
    volumes: ["cli-secrets:/run/cubemark:ro"]
    networks: [stores, outside]
    extra_hosts: *host
    healthcheck: {disable: true}
    depends_on:
      database: {condition: service_healthy}
      blobs: {condition: service_healthy}
      queue: {condition: service_started}

  prepare:
    <<: *cli
    profiles: []
    entrypoint: [python, /prepare.py]
    environment:
      <<: [*database, *blobs]
      CUBEMARK_DEMO:
    volumes: ["cli-secrets:/run/cubemark:ro", "./infra/compose/prepare.py:/prepare.py:ro"]
    networks: [stores]

  secrets:
    <<: *confined
    build: {<<: *build, args: {SERVICE: cli}}
    entrypoint: [python, /make_secrets.py, /secrets]
    user: root # a new volume is root's
    network_mode: none
    healthcheck: {disable: true}
    volumes:
      - ./infra/compose/make_secrets.py:/make_secrets.py:ro
      - all-secrets:/secrets/all
      - blobs-secrets:/secrets/blobs
      - cli-secrets:/secrets/cli
      - database-secrets:/secrets/database
      - export-secrets:/secrets/export
      - generation-secrets:/secrets/generation
      - sandbox-secrets:/secrets/sandbox
      - scoring-secrets:/secrets/scoring
      - simulation-secrets:/secrets/simulation
      - voting-secrets:/secrets/voting
      - web-secrets:/secrets/web

  database:
    <<: *kept-up
    image: postgres:17.11-alpine
    command: [postgres, -c, max_connections=300] # each process keeps up to 16
    shm_size: 256m
    environment:
      POSTGRES_USER: cubemark
      POSTGRES_PASSWORD_FILE: /run/cubemark/password
    volumes: ["database:/var/lib/postgresql/data", "database-secrets:/run/cubemark:ro"]
    networks: [stores]
    healthcheck:
      # Over TCP, because the server that first fills the folder listens on a socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=cubemark]
      interval: 3s
      start_period: 60s
    depends_on: &after-secrets
      secrets: {condition: service_completed_successfully}

  blobs:
    <<: *kept-up
    image: chrislusf/seaweedfs:4.48
    command:
      - server
      - -dir=/data
      - -ip=127.0.0.1
      - -ip.bind=127.0.0.1 # the master and the filer ask for no keys, so they stay inside the container
      - -volume.max=0
      - -master.volumeSizeLimitMB=1024
      - -s3
      - -s3.ip.bind=0.0.0.0
      - -s3.port.iceberg=0
      - -s3.config=/run/cubemark/s3.json
    stop_grace_period: 30s
    volumes: ["blobs:/data", "blobs-secrets:/run/cubemark:ro"]
    networks: [stores]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8333/healthz"]
      interval: 3s
      start_period: 60s
    depends_on: *after-secrets

  queue:
    <<: *kept-up
    image: softwaremill/elasticmq-native:1.6.16
    volumes: ["./infra/compose/elasticmq.conf:/opt/elasticmq.conf:ro"]
    networks: [stores]

networks:
  outside:
  services: {internal: true}
  stores: {internal: true}
  sandbox: {internal: true}

volumes:
  database:
  blobs:
  all-secrets:
  blobs-secrets:
  cli-secrets:
  database-secrets:
  export-secrets:
  generation-secrets:
  sandbox-secrets:
  scoring-secrets:
  simulation-secrets:
  voting-secrets:
  web-secrets:
