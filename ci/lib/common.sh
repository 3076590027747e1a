# shellcheck shell=bash
# What every shell script under ci/ needs. Source it; do not run it.

set -euo pipefail

# shellcheck disable=SC2034  # These two are for the scripts that source this file.
{
    project=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
    cache=$(realpath -m "${CLVET_CI_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/clvet}")
}

say() { printf '== %s\n' "$*"; }

die() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
    exit 2
}

# Prints the comment at the top of the running script.
usage() { sed -n '2,/^$/s/^# \?//p' "$0"; }

usage_error() {
    usage >&2
    exit 2
}

need() {
    local program
    for program; do
        command -v "$program" >/dev/null || die "$program is not installed"
    done
}
