# docker compose -f deploy/docker/compose.yaml -f deploy/docker/sandbox.yaml up -d --build
#
# Workers that build and run engines, each in a sandbox that keeps it from the token and the network.
services:
  worker:
    environment:
      ROKADE_ALLOW_EXTERNAL: "true"
      ROKADE_SANDBOX: "true"
    # Docker's own profiles forbid the namespaces and the mounts that the sandbox is made of.
    security_opt: [seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]
