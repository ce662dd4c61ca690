#!/usr/bin/env bash
# What Windows does in ways of its own. A Makefile is tried if WINEPATH has a mingw32-make.exe.
source scripts/platforms/common.sh

engines="$WINEPREFIX/drive_c/my engines"
mkdir -p "$engines"
x86_64-w64-mingw32-gcc -o "$engines/mock.exe" crates/arena/tests/mock_engine.c
x86_64-w64-mingw32-gcc -o "$engines/parent.exe" tests/fixtures/windows/parent.c
windows() { timeout 180 "$PLATFORMS/windows/rokade" "$@" 2>>"$work/client.log"; }
result() { jq -c '[.state, .pairs, .crashes]'; }
short=(--base textbook --nodes 50 --pairs 2 --seed 1 --json)

rm -rf "$engines"/{data,join}
expect "a local run takes paths with a drive and spaces" '["finished",2,0]' \
    "$(windows match --data 'C:\my engines\data' --dev 'uci:C:\my engines\mock.exe' "${short[@]}" | result)"
client=(--server "$(sed -n 's/^ROKADE_SERVER=//p' "$work/join")" --token "$(cat "$work/data/admin.token")" --data "$work/client")
windows token create lab --role worker "${client[@]}" --join-file 'C:\my engines\join' >/dev/null
# Wine keeps a list of access as the nearest mode, in which the account stands for its group too.
expect "its folder and its token files are private" "0 0 0" \
    "$(stat -c %a "$engines"/{data,data/admin.token,join} | cut -c 3 | xargs)"

worker windows --allow-external
expect "a worker outlives each crash of a client's engine" '["finished",2,4]' \
    "$(windows match "${client[@]}" --dev 'uci:C:\my engines\mock.exe' --dev-arg fault=exit --dev-arg at=6 "${short[@]}" | result)"

git init --quiet "$work/repo"
cp "$engines/mock.exe" "$work/repo/made.exe"
# shellcheck disable=SC2016 # These are make's variables.
printf 'ifeq ($(OS),Windows_NT)\nall: $(EVALFILE)\n\tcmd /c copy made.exe $(EXE).exe\nendif\n' >"$work/repo/Makefile"
git -C "$work/repo" add .
git -C "$work/repo" -c user.name=Test -c user.email=test@example.com commit --quiet --message Engine
echo weights >"$work/net.nnue"
build() { timeout 180 "$PLATFORMS/linux/rokade" match --dev "git:$work/repo" --cores 0 "$@" "${short[@]}" 2>>"$work/client.log" | result; }
expect "it builds by a command" '["finished",2,0]' "$(build --build-command 'copy "made.exe" "%EXE%.exe"')"
if wine mingw32-make --version >/dev/null 2>&1; then
    expect "it builds by a Makefile, with a network" '["finished",2,0]' "$(build --network "$work/net.nnue")"
else
    echo "not tried: a Makefile"
fi

mark=mark-$$
run=$(rokade match --dev "uci:$engines/parent.exe" --dev-file "$engines/mock.exe" --dev-arg "$mark" --base textbook \
    --nodes 50 --pairs 1000000 --detach --json 2>/dev/null | jq .id)
has_child() { pgrep -f "$mark child"; }
is_gone() { ! pgrep -f "parent.* $mark"; }
eventually "it plays an engine that starts another program" answers '.pairs > 3' show "$run"
has_child >/dev/null
kill -INT $!
wait $!
eventually "Ctrl-C ends them all" is_gone
eventually "the work is handed back" answers '.activity.workers == 0 and .crashes == 0' show "$run"

worker windows --allow-external
eventually "another worker goes on" has_child
kill -KILL $!
eventually "its programs end when it is killed" is_gone
