#!/usr/bin/env bash
# The end-to-end tests that apply, on each platform's programs. The tests themselves run on Linux.
set -euo pipefail

# The others need Linux's programs, signals or files, or try the pages, which are the same everywhere.
both=(books:: control:: fitting:: leases:: receipts:: reproducibility:: stored:: transport::)
ROKADE_TEST_BINARIES=$PLATFORMS/arm cargo test --workspace --test e2e -- "${both[@]}"
ROKADE_TEST_BINARIES=$PLATFORMS/windows cargo test --workspace --test e2e -- "${both[@]}"
