#!/bin/sh
# Usage: examples/quickstart.sh [VIEW...] [FLAGS]
#
# Installs what is missing, builds, and runs `rogsure fit` with these arguments.
# Without arguments it runs a small roadside study instead, from simulated recordings to accuracies.
# With flags but no VIEW, it fits the two views of that study.
set -eu
root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
. "$root/examples/build.sh"
. "$root/examples/roadside/steps.sh"

# A view is any argument that is neither a flag nor a flag's value.
names_a_view() {
    while [ $# -gt 0 ]; do
        case $1 in
        --json | --help | -h | --*=* | -k?* | --) ;;
        -*) [ $# -eq 1 ] || shift ;;
        *) return 0 ;;
        esac
        shift
    done
    return 1
}

percent=30 # of the paper's 546 passes
if [ $# -eq 0 ]; then
    simulated_study $percent -q
    printf '\nThe whole study: examples/roadside/run.sh\n'
    exit
fi
if ! names_a_view "$@"; then
    record $percent
    set -- "$passes/audio.npy" "$passes/magnetic.npy" --truth "$passes/labels.npy" "$@"
fi
exec "$rogsure" fit "$@"
