# shellcheck shell=bash
# A coordinator on Linux, and commands of any platform.
source deploy/checks/common.sh

rokade() { "$PLATFORMS/linux/rokade" "$@"; }

"$PLATFORMS/linux/rokade" serve --listen 127.0.0.1:0 --audit-rate 0.3 --join-file "$work/join" >"$work/serve.log" 2>&1 &
eventually "the coordinator is up" grep -q Serving "$work/serve.log"

# worker PLATFORM FLAGS...: its id is in $! afterwards. Without job control, a shell would turn its Ctrl-C off.
worker() {
    set -m
    "$PLATFORMS/$1/rokade" worker --join-file "$work/join" --data "$work/data of $1" --name "$1" --cores 1 "${@:2}" \
        >>"$work/$1.log" 2>&1 &
    set +m
    eventually "the $1 worker joins" answers "any(.name == \"$1\" and .state == \"connected\")" workers
}
