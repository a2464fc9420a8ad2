name: League

on:
  push:
    branches: [main, master]
  pull_request:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:
    inputs:
      mode:
        description: Play what is missing, retry the matches with faults, or draw fresh deals
        type: choice
        options: [missing, retry, fresh]

permissions:
  contents: read

concurrency:
  group: league-${{ github.ref }}

jobs:
  play:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    outputs:
      site: ${{ steps.site.outcome }}
    defaults:
      run:
        working-directory: league
    steps:
      - name: Check out the league, which for a pull request is its base branch
        uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha || github.sha }}
          path: league
          persist-credentials: false

      - name: Check out the proposed bots
        if: github.event_name == 'pull_request'
        uses: actions/checkout@v4
        with:
          path: proposal
          persist-credentials: false

      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"

      - name: Install the referee
        run: |
          if ! grep -Eq '^[^#].*(@[0-9a-f]{7,40}|@v[0-9][0-9.]*|\.whl|\.tar\.gz)\s*$' referee-source.txt; then
            echo "::error::Name a pinned source for the referee in referee-source.txt"
            exit 1
          fi
          pip install --requirement referee-source.txt

      - name: Enable bubblewrap
        run: |
          sudo apt-get update
          sudo apt-get install --yes bubblewrap
          sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0

      - name: Restore the results, so that only changed bots play
        uses: actions/cache/restore@v4
        with:
          path: league/results
          key: results-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: results-

      - name: Play
        env:
          LEAGUE_MINUTES: 20
          MODE: ${{ github.event_name == 'pull_request' && 'try' || github.event_name == 'schedule' && 'fresh' || inputs.mode }}
        run: sh league.sh "$MODE" ../proposal

      - name: Keep the results, even after a failed gate
        if: always() && github.event_name != 'pull_request' && hashFiles('league/results/arena.db') != ''
        uses: actions/cache/save@v4
        with:
          path: league/results
          key: results-${{ github.run_id }}-${{ github.run_attempt }}

      - name: Pack the site
        id: site
        if: ${{ !cancelled() && hashFiles('league/results/site/index.html') != '' }}
        uses: actions/upload-pages-artifact@v3
        with:
          path: league/results/site

  publish:
    needs: play
    if: ${{ !cancelled() && github.event_name != 'pull_request' && needs.play.outputs.site == 'success' }}
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
