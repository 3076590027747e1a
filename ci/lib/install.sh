# shellcheck shell=bash
# Installs what is missing on Debian or Ubuntu. Source it after common.sh.

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

refresh_package_lists() {
    [ -z "${lists_are_fresh:-}" ] || return 0
    need apt-get
    # One stale third-party source must not stop us; a missing package still fails below.
    as_root apt-get update -qq || true
    lists_are_fresh=1
}

is_installed() { [ "$(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]; }

# The version that apt would install, or nothing.
candidate() { LC_ALL=C apt-cache policy "$1" | sed -n 's/^ *Candidate: \([0-9].*\)/\1/p'; }

install_packages() {
    local package missing=()
    for package; do
        is_installed "$package" || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    say "installing ${missing[*]}"
    refresh_package_lists
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

least_rust=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "${project:?}/Cargo.toml")

is_new_enough() { [ "$(printf '%s\n' "$least_rust" "$1" | sort -V | head -n 1)" = "$least_rust" ]; }

has_rust() { command -v cargo >/dev/null && is_new_enough "$(rustc --version 2>/dev/null | cut -d' ' -f2)"; }

# Leaves a new enough cargo on PATH: the user's own, or else the distribution's.
install_rust() {
    command -v cc >/dev/null || install_packages gcc libc6-dev
    PATH=$PATH:$HOME/.cargo/bin
    has_rust || PATH=/usr/lib/rust-$least_rust/bin:/usr/bin:$PATH
    has_rust && return
    refresh_package_lists
    # Debian 12 has a newer Rust under -web, and Ubuntu under its version.
    local suffix
    for suffix in "" -web "-$least_rust"; do
        if is_new_enough "$(candidate "rustc$suffix")"; then
            install_packages "rustc$suffix" "cargo$suffix" ca-certificates
            hash -r
            break
        fi
    done
    has_rust || die "clvet needs Rust $least_rust or later, and this distribution has none; install it with rustup"
}

install_rust_linters() {
    cargo fmt --version >/dev/null 2>&1 && cargo clippy --version >/dev/null 2>&1 && return
    if command -v rustup >/dev/null; then
        rustup component add rustfmt clippy
    elif is_installed rustc-web; then
        install_packages rustfmt-web rust-web-clippy
    elif is_installed "rustc-$least_rust"; then
        install_packages "rustfmt-$least_rust" "rust-$least_rust-clippy"
    else
        install_packages rustfmt rust-clippy
    fi
}
