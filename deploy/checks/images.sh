# shellcheck shell=bash
# Base images made on this machine, in place of those from a registry.

# debian_image NAME PACKAGES
debian_image() {
    docker image inspect "$1" >/dev/null 2>&1 && return
    local root=target/deploy/$1
    rm -rf "$root"
    debootstrap --variant=minbase ${2:+"--include=$2"} bookworm "$root" >/dev/null
    rm -rf "$root"/var/{cache/apt,lib/apt/lists}/* "$root"/usr/share/{doc,info,locale,man}/*
    tar -c -C "$root" . | docker import - "$1"
    rm -rf "$root"
}

# Compilers, this machine's Rust, and the crates of Cargo.lock, so that a build needs no network.
rust_image() {
    local context=target/deploy/rust-image stamp
    stamp=$(rustc -V | cat - Cargo.lock | sha256sum | cut -c-16)
    [[ $(docker image inspect -f '{{.Config.Labels.stamp}}' "$1" 2>/dev/null) != "$stamp" ]] || return 0
    debian_image rokade-check-gcc ca-certificates,g++,gcc,libc6-dev,make
    rm -rf "$context"
    mkdir -p "$context"/{.cargo,usr/local}
    cp -a "$(rustc --print sysroot)"/{bin,lib} "$context/usr/local"
    cargo vendor --locked "$context/vendor" 2>/dev/null |
        sed 's|^directory = .*|directory = "/vendor"|' >"$context/.cargo/config.toml"
    printf 'FROM rokade-check-gcc\nLABEL stamp=%s\nCOPY . /\n' "$stamp" >"$context/Dockerfile"
    docker build --quiet --tag "$1" "$context"
    rm -rf "$context"
}
