#!/usr/bin/env bash
# Both ways to install give binaries that reach a verdict by themselves, and every crate packages.
# Cargo installs the last commit, and packages only a clean tree.
source deploy/checks/common.sh
repository=$PWD

# verdict FOLDER: of the two binaries alone, in an empty home.
verdict() (
    home=$(mktemp -d -p "$work")
    cp "$1"/rokade{,-engine} "$home"
    cd "$home"
    env -i HOME="$home" ./rokade sprt --dev uci:./rokade-engine --base textbook --nodes 300 \
        --bounds 0,30 --json 2>"$work/sprt.log" | jq -r .verdict
)

archive=$(scripts/package "$(rustc --print host-tuple)")
tar -xzf "$archive" -C "$work" --strip-components 1 --one-top-level=archive
expect "the archive's binaries reach a verdict" accepted "$(verdict "$work/archive")"
expect "the archive has the notices of the libraries" 1 \
    "$(grep -c '^======== tonic v' "$work/archive/THIRD-PARTY-NOTICES")"

# A folder of its own, so that the checkout's binaries stay; it starts with the compiled libraries.
mkdir "$work/target"
cp -a target/release "$work/target"
rm "$work"/target/release/rokade{,-engine}
(cd "$work" && cargo install --locked --git "file://$repository" --root installed --target-dir target rokade)
expect "cargo install's binaries reach a verdict" accepted "$(verdict "$work/installed/bin")"

CARGO_PROFILE_DEV_DEBUG=false cargo package --workspace --locked
echo "ok: every crate packages, and builds from its package"
