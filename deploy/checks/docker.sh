#!/usr/bin/env bash
# Builds both images, and runs a test on three workers under Compose through three faults.
source deploy/checks/common.sh
source deploy/checks/images.sh

export RUST_IMAGE=rokade-check-rust BASE_IMAGE=rokade-check-debian
export COMPOSE_FILE=deploy/docker/compose.yaml COMPOSE_PROJECT_NAME=rokade-check
export WORKERS=3 GRPC_PORT=127.0.0.1: HTTP_PORT=127.0.0.1: ROKADE_LEASE_TIMEOUT=10s
test=(sprt --set 'material.knight.*=200' --nodes 2000 --bounds "0,5" --seed 1)

tear_down() { docker-compose down --volumes --timeout 5 >/dev/null 2>&1; }

# build VARIANT TAG
build() {
    docker build --quiet --file deploy/docker/Dockerfile --tag "$2" --build-arg "VARIANT=$1" \
        --build-arg RUST_IMAGE --build-arg BASE_IMAGE .
}
size() { docker image inspect -f '{{.Size}}' "$1"; }
connected() { answers "[.[] | select(.state == \"connected\")] | length == $1" workers; }
progress() { eventually "$1" answers ".pairs >= $(rokade show 1 --json | jq .pairs) + 20" show 1; }

debian_image "$BASE_IMAGE"
rust_image "$RUST_IMAGE"
build slim rokade-check-slim
build compilers rokade-check-compilers
echo "The slim image adds $((($(size rokade-check-slim) - $(size "$BASE_IMAGE")) / 1000000)) MB to its base."
expect "it runs as non-root" 10001 "$(docker run --rm --entrypoint id rokade-check-slim -u)"

local_result=$(rokade "${test[@]}" --json | jq -c '[.verdict, .penta, .llr]')
local_moves=$(moves 1)

docker-compose up --detach --build >"$work/compose.log" 2>&1
rokade() { docker-compose exec -T coordinator rokade "$@"; }
eventually "three workers join" connected 3
eventually "the coordinator is healthy" \
    bash -c 'docker-compose ps --format "{{.Health}}" coordinator | grep -x healthy'
mapfile -t workers < <(docker-compose ps --quiet worker)
network=${COMPOSE_PROJECT_NAME}_default

rokade "${test[@]}" --detach >/dev/null
progress "the test begins"
docker kill "${workers[0]}" >/dev/null
progress "it goes on with a worker killed"
docker network disconnect "$network" "${workers[1]}"
progress "it goes on with another cut off"
docker-compose restart --timeout 0 coordinator 2>>"$work/compose.log"
eventually "the coordinator is back before the verdict" answers '.verdict == null' show 1
progress "it goes on after the restart"
docker network connect "$network" "${workers[1]}"
eventually "the worker that was cut off is back" connected 2
expect "the result is that of a local run" "$local_result" "$(rokade wait 1 --json | jq -c '[.verdict, .penta, .llr]')"
expect "the games are those of a local run" "$local_moves" "$(moves 1)"
docker-compose logs >"$work/containers.log"
expect "the logs tell of connections, and hold no token" connected \
    "$(grep -oE '\bconnected|rk_[0-9a-f]{64}' "$work/containers.log" | sort -u)"

docker stop "${workers[2]}" >/dev/null
expect "a worker drains on SIGTERM" 0 "$(docker inspect -f '{{.State.ExitCode}}' "${workers[2]}")"

# limited NAME DOCKER_FLAGS...: what a worker makes of its limits.
limited() {
    docker run --rm --network "$network" --volume "${COMPOSE_PROJECT_NAME}_join:/join:ro" "${@:2}" \
        rokade-check-slim worker --join-file /join/workers --name "$1" --max-idle 3s 2>"$work/$1.log"
    rokade workers --all --json | jq -c ".[] | select(.name == \"$1\") | [.cores, .memory_mb]"
}
expect "a worker keeps to its quotas" "[1,300]" "$(limited quota --cpus 1.5 --memory 400m)"
expect "a worker keeps to its CPUs" "[1,150]" "$(limited pinned --cpuset-cpus 0 --memory 200m)"

COMPOSE_FILE+=:deploy/docker/sandbox.yaml
WORKERS=1 WORKER_VARIANT=compilers docker-compose up --detach --build >>"$work/compose.log" 2>&1
cp -r tests/fixtures/pawn "$work/pawn"
git -C "$work/pawn" init --quiet
git -C "$work/pawn" add .
git -C "$work/pawn" -c user.name=Test -c user.email=test@example.com commit --quiet --message Pawn
pin=$(docker-compose exec -T coordinator sed -n 's/^ROKADE_PIN=//p' /join/workers)
pairs=$(ROKADE_TOKEN=$(rokade token create ada) timeout 300 rokade match --dev "git:$work/pawn" --tc 1+0.01 --pairs 1 \
    --server "https://$(docker-compose port coordinator 7433)" --pin "$pin" --json | jq .pairs)
expect "a worker with compilers builds and plays a commit from outside" 1 "$pairs"
expect "it does so in a sandbox" true "$(rokade workers --json | jq 'map(select(.allow_external).sandboxed) == [true]')"
