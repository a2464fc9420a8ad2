#!/bin/sh
# Plays the league in CI. Run it in a checkout of the main branch.
#   sh league.sh             plays what is missing
#   sh league.sh fresh       plays everything on new deals
#   sh league.sh retry       plays again the matches that had a fault
#   sh league.sh try FOLDER  judges the bots that the checkout in FOLDER changes; this replaces them in bots/
set -eu

play() {
    referee run league.toml --out results --sandbox required --yes --max-minutes "${LEAGUE_MINUTES:-20}" "$@"
}

case "${1:-}" in
fresh)
    play --fresh-deals
    ;;
retry)
    play --retry-faults
    ;;
try)
    # The main branch's own failed gates are no fault of the proposal.
    (unset GITHUB_STEP_SUMMARY && play) || [ $? -eq 1 ]
    cp results/results.json baseline.json
    for bot in "$2"/bots/*; do
        [ -e "$bot" ] || continue
        rm -rf "bots/${bot##*/}"
        cp -RP "$bot" bots/
    done
    play --baseline baseline.json --changed-only
    ;;
*)
    play
    ;;
esac
