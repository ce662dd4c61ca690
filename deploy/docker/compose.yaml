# WORKERS=4 docker compose -f deploy/docker/compose.yaml up -d --build
name: rokade

x-build: &build
  context: ../..
  dockerfile: deploy/docker/Dockerfile

x-confined: &confined
  init: true
  read_only: true
  tmpfs: ["/tmp:exec"]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped

services:
  coordinator:
    <<: *confined
    build:
      <<: *build
      args: [RUST_IMAGE, BASE_IMAGE]
    command: [serve]
    environment:
      ROKADE_PUBLIC_HOST: coordinator
      ROKADE_JOIN_FILE: /join/workers
      ROKADE_HTTP: 0.0.0.0:7480
      # For commands run in this container, which then leave the games to the workers.
      ROKADE_SERVER: https://127.0.0.1:7433
      # These come from the caller's environment.
      ROKADE_AUDIT_RATE:
      ROKADE_HTTP_PUBLIC:
      ROKADE_HTTP_URL:
      ROKADE_LEASE_TIMEOUT:
      ROKADE_REQUIRE_APPROVAL:
      ROKADE_WEBHOOK:
    volumes: [data:/data, join:/join]
    ports:
      - ${GRPC_PORT:-127.0.0.1:7433}:7433
      - ${HTTP_PORT:-127.0.0.1:7480}:7480
    healthcheck:
      test: [CMD, rokade, runs, --limit, "1"]
      interval: 10s
      timeout: 10s

  worker:
    <<: *confined
    build:
      <<: *build
      args:
        RUST_IMAGE:
        BASE_IMAGE:
        VARIANT: ${WORKER_VARIANT:-slim}
    command: [worker]
    environment:
      ROKADE_JOIN_FILE: /join/workers
      ROKADE_CORES: ${WORKER_CORES:-1}
      ROKADE_MEMORY: ${WORKER_MEMORY:-1024}
      ROKADE_ALLOW_EXTERNAL:
    # Each worker has a volume of its own, and none sees the coordinator's.
    volumes: [/data, "join:/join:ro"]
    depends_on: [coordinator]
    deploy:
      replicas: ${WORKERS:-2}

volumes:
  data:
  join:
