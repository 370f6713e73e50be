# shellcheck shell=sh
# Installs what is missing, and builds the command and the examples in the folder $out.
# Whoever sources this sets $root.
. "${root:?}/prerequisites.sh"

out=${BUILD_DIR:-$root/build-quickstart}
# shellcheck disable=SC2119
require
build "$out" -Dcommand=enabled -Dexamples=enabled -Dtests=disabled
out=$(CDPATH='' cd -- "$out" && pwd)
