# shellcheck shell=bash
# What every check shares: a scratch folder, assertions, and the end of what it started.
set -euo pipefail

work=$(mktemp -d)
export ROKADE_DATA=$work/data

# A check may define this.
tear_down() { :; }

finish() {
    local status=$?
    set +e
    ((status == 0)) || tail -n 20 "$work"/*.log >&2
    tear_down
    jobs -p | xargs -r kill
    wait
    rm -rf "$work"
    exit "$status"
}
trap finish EXIT

# expect WHAT EXPECTED FOUND
expect() {
    [[ $2 == "$3" ]] || { printf 'FAILED: %s: expected %s, found %s\n' "$@" >&2; exit 1; }
    echo "ok: $1"
}

# eventually WHAT COMMAND...
eventually() {
    local what=$1 deadline=$((SECONDS + 180))
    shift
    until "$@" >"$work/last-try.log" 2>&1; do
        ((SECONDS < deadline)) || { echo "FAILED: gave up waiting for: $what" >&2; exit 1; }
        sleep 0.5
    done
    echo "ok: $what"
}

# answers FILTER ARGUMENTS...: whether jq's FILTER holds for the JSON of a command.
answers() {
    [[ $(rokade "${@:2}" --json | jq "$1") == true ]]
}

# The games of a run, without what differs between two plays of it: the date and the wall times.
moves() {
    rokade pgn "$1" | grep -v '^\[Date ' | tr -s '\n ' ' ' | sed -E 's/ [0-9.]+s([},])/\1/g' | sha256sum
}
