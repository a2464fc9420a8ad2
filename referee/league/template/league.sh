#!/bin/sh
# Plays the league in CI. Run it in a checkout of the main branch. `referee league --help` tells more.
#   sh league.sh             plays what is missing
#   sh league.sh fresh       plays everything on new deals, unless the last run is unfinished
#   sh league.sh retry       plays again the deals that had a fault
#   sh league.sh try FOLDER  judges the checkout in FOLDER, which is a proposal as it would merge
set -eu

case "${1:-}" in
fresh | retry) exec referee league "$1" ;;
try) exec referee league try "$2" ;;
*) exec referee league play ;;
esac
