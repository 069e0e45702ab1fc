#!/usr/bin/env bash
# Validate and compare the rulesets. action.yml sets the environment variables.
set -uo pipefail

# -P keeps modules in the checked repository from shadowing installed ones.
run_hackdsl() { "$PYTHON" -P -m hackdsl "$@"; }

paths=()
while read -r path; do
  if [ -n "$path" ]; then paths+=("$path"); fi
done <<<"$RULESET_PATHS"

# A validation error must not suppress the comparison, so the exit code is deferred.
exit_code=0
validate_options=(--format github)
if [ "$STRICT" = true ]; then validate_options+=(--strict); fi
run_hackdsl validate "${validate_options[@]}" -- "${paths[@]}" || exit_code=1

# The first push of a branch has a base of all zeros.
if [[ "$BASE_REVISION" =~ ^0*$ ]]; then
  echo "There is no base revision to compare the rulesets with." >>"$GITHUB_STEP_SUMMARY"
  exit "$exit_code"
fi

# actions/checkout fetches only one commit by default.
if ! base=$(git rev-parse --quiet --verify --end-of-options "$BASE_REVISION^{commit}"); then
  if ! git fetch --quiet --no-tags --depth=1 -- origin "$BASE_REVISION"; then
    echo "::error::The base revision cannot be fetched. Set fetch-depth: 0 on actions/checkout."
    exit 1
  fi
  base=$(git rev-parse FETCH_HEAD)
fi

compare_options=(--base "$base" --format markdown)
if [ -n "$MAX_CHANGE" ]; then compare_options+=(--max-change "$MAX_CHANGE"); fi
if ! run_hackdsl compare "${compare_options[@]}" -- "${paths[@]}" | tee -a "$GITHUB_STEP_SUMMARY"; then
  echo "::error::The comparison with the base revision failed. See the job's summary."
  exit_code=1
fi
exit "$exit_code"
