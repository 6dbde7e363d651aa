#!/bin/sh
# Run any suite in Inspect, and list the result on this home's leaderboard. Further arguments go to `inspect eval`.
#   examples/inspect_suite.sh grid-quick --model openai/gpt-5
set -eu
suite=$1
shift

inspect eval cubemark/suite -T name="$suite" --log-dir logs "$@"
for latest in logs/*.eval; do :; done # Their names start with the time.
cubemark runs import "$latest"
cubemark leaderboard "$(basename "$suite" .yaml)"
