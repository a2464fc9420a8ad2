name: League

on:
  push:
    branches: [main, master]
  pull_request:
  workflow_call:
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
    if: github.event_name == 'schedule' || github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: write # for the branch league-results. No step that runs a bot is given the token.
    outputs:
      site: ${{ steps.site.outcome }}
      artifact: github-pages-${{ github.run_attempt }}
    defaults:
      run:
        working-directory: league
    steps:
      - name: Check out the newest commit, even when an old job is run again
        uses: actions/checkout@v5
        with:
          ref: ${{ github.ref }}
          path: league
          persist-credentials: false

      - uses: actions/setup-python@v6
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

      - name: Restore the results from their branch
        env:
          LEAGUE_TOKEN: ${{ github.token }}
        run: referee league restore

      - name: If there is no such branch, take over the results that release 0.1.0 cached
        if: hashFiles('league/results/arena.db') == ''
        uses: actions/cache/restore@v5
        with:
          path: league/results
          key: results-
          restore-keys: results-

      - name: Cache the builds, which only saves time
        uses: actions/cache@v5
        with:
          path: ~/.cache/epervier-arena
          key: builds-${{ hashFiles('league/referee-source.txt', 'league/bots/**') }}
          restore-keys: builds-

      - name: Play
        env:
          LEAGUE_MINUTES: 20
          MODE: ${{ github.event_name == 'schedule' && 'fresh' || inputs.mode }}
        run: sh league.sh "$MODE"

      - name: Save the results to their branch, even after a failed gate
        id: save
        if: ${{ !cancelled() && hashFiles('league/results/arena.db') != '' }}
        env:
          LEAGUE_TOKEN: ${{ github.token }}
        run: referee league save

      - name: Pack the site
        id: site
        if: ${{ !cancelled() && steps.save.outcome == 'success' && hashFiles('league/results/site/index.html') != '' }}
        uses: actions/upload-pages-artifact@v5
        with:
          # Artifacts outlive an attempt, and deploy-pages refuses two of one name.
          name: github-pages-${{ github.run_attempt }}
          path: league/results/site

  publish:
    needs: play
    if: ${{ !cancelled() && needs.play.outputs.site == 'success' }}
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
        with:
          # If only this job is run again, the artifact is that of an earlier attempt.
          artifact_name: ${{ needs.play.outputs.artifact }}

  proposal:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    defaults:
      run:
        working-directory: proposal
    steps:
      - name: Check out the pull request as it would merge
        uses: actions/checkout@v5
        with:
          path: proposal
          fetch-depth: 2
          persist-credentials: false

      - name: Check out the commit that it would merge into
        run: git worktree add --force --detach ../league HEAD^1

      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"

      - name: Install the proposal's referee
        run: pip install --requirement referee-source.txt

      - name: Enable bubblewrap
        run: |
          sudo apt-get update
          sudo apt-get install --yes bubblewrap
          sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0

      - name: Restore the results, so that only changed bots play
        working-directory: league
        env:
          LEAGUE_TOKEN: ${{ github.token }}
        run: referee league restore

      - name: Restore the builds
        uses: actions/cache/restore@v5
        with:
          path: ~/.cache/epervier-arena
          key: builds-
          restore-keys: builds-

      - name: Judge the proposal
        working-directory: league
        env:
          LEAGUE_MINUTES: 20
        run: sh ../proposal/league.sh try ../proposal

      - name: Offer its matches and replays for download
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: results
          path: league/results
          retention-days: 14
          overwrite: true
