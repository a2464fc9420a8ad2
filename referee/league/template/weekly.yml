# GitHub disables a scheduled workflow in a public repository after 60 days without activity.
# The schedule has this file to itself, so that pushes and pull requests still run after that.
name: Weekly league

on:
  schedule:
    - cron: "17 3 * * 1"

jobs:
  league:
    uses: ./.github/workflows/league.yml
    permissions:
      contents: write
      pages: write
      id-token: write
