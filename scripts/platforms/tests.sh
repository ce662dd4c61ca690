#!/usr/bin/env bash
# The end-to-end tests that apply, on each platform's programs. The tests themselves run on Linux.
set -euo pipefail

# Those of the other files need Linux's own programs, signals or files, or try only what is the same everywhere.
chosen=(books:: control:: fitting:: leases:: parameters:: race:: receipts:: reproducibility:: stored:: tournaments:: transport::)
# These bring an engine that is built for this machine.
chosen+=(--skip a_sweep_of_an_option --skip a_gauntlet_has_only)
ROKADE_TEST_BINARIES=$PLATFORMS/arm cargo test --workspace --test e2e -- "${chosen[@]}"
ROKADE_TEST_BINARIES=$PLATFORMS/windows cargo test --workspace --test e2e -- "${chosen[@]}" --skip on_sigterm
