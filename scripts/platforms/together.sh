#!/usr/bin/env bash
# One reproducible run on a worker of each platform, against the same run on one.
source scripts/platforms/common.sh

for platform in linux windows arm; do
    worker "$platform"
done
expect "they have one fingerprint" '[["linux-aarch64","linux-x86_64","windows-x86_64"],1]' \
    "$(rokade workers --json | jq -c '[(map(.platform) | sort), (map(.build.fingerprint) | unique | length)]')"

play=(match --set material.knight.mg=200 --nodes 1000 --pairs 200 --seed 1)
timeout 600 "$PLATFORMS/linux/rokade" "${play[@]}" --cores 0 >"$work/run.log" 2>&1
expect "each played pairs, and none failed an audit" true \
    "$(rokade workers --json | jq 'length == 3 and all(.pairs > 0 and .state == "connected")')"
ROKADE_DATA=$work/alone rokade "${play[@]}" --cores 1 >"$work/alone.log" 2>&1
expect "the moves and scores are those of one machine" "$(ROKADE_DATA=$work/alone moves 1)" "$(moves 1)"

rokade match --set material.knight.mg=200 --nodes 200 --pairs 4 --require-cpu neon --cores 0 >"$work/neon.log" 2>&1
expect "a run that needs NEON goes to ARM alone" '["arm"]' "$(rokade show 2 --json | jq -c '[.by_worker[].name]')"
