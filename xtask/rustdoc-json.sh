#!/bin/sh
# rustdoc, with its unstable JSON output. Were cargo itself to see the variable, it would rebuild everything.
RUSTC_BOOTSTRAP=1 exec rustdoc "$@" -Z unstable-options --output-format json -D warnings
