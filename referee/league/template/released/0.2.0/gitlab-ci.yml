# The runner must let a job make user namespaces. A shell runner ignores `image`, so it needs Python 3.11 or
# later with venv, git and bubblewrap installed.
# Turn on "Allow Git push requests to the repository" under Settings > CI/CD > Job token permissions.
variables:
  LEAGUE_MINUTES: "20"
  REFEREE_CACHE: $CI_PROJECT_DIR/.builds

default:
  image: python:3.12

.prepare:
  script:
    - command -v bwrap || (apt-get update && apt-get install --yes bubblewrap)
    - git remote set-url origin "$CI_REPOSITORY_URL"

.install:
  script:
    - python3 -m venv --clear "$CI_PROJECT_DIR.venv"
    - export PATH="$CI_PROJECT_DIR.venv/bin:$PATH"
    - pip install --requirement referee-source.txt

pages:
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  resource_group: league
  cache:
    # Release 0.1.0 kept the results here. They are used only until the branch league-results exists.
    - { key: results, paths: [results], policy: pull }
    - { key: builds, paths: [.builds] }
  script:
    - !reference [.prepare, script]
    # A job that waited, or is run again, must not bring back older bots.
    - git fetch origin "$CI_DEFAULT_BRANCH"
    - git checkout --detach FETCH_HEAD
    - !reference [.install, script]
    - referee league restore
    - if [ "$CI_PIPELINE_SOURCE" = schedule ]; then MODE=fresh; fi
    - sh league.sh "${MODE:-}" || echo $? > failed
    - referee league save
    - cp -R results/site public
  artifacts:
    paths: [public, failed]
    reports: { junit: [results/junit.xml, results/leagues/*/junit.xml] }

# This fails in place of `pages`, so that the site is published even after a failed gate.
gates:
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  needs: [pages]
  script: ["test ! -e failed"]

proposal:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables: { GIT_DEPTH: "0" }
  cache: { key: builds, paths: [.builds], policy: pull }
  script:
    - !reference [.prepare, script]
    # Without merged results pipelines the checkout is only the source branch, so the job makes the merge.
    - if [ "$CI_MERGE_REQUEST_PROJECT_ID" = "$CI_PROJECT_ID" ]; then target=origin; else target="$CI_MERGE_REQUEST_PROJECT_URL.git"; fi
    - git fetch "$target" "$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    - base=$(git rev-parse FETCH_HEAD)
    - git -c user.name=League -c user.email=league@example.invalid merge --no-edit "$base"
    - git worktree add --force --detach .base "$base"
    - !reference [.install, script]
    - cd .base
    - referee league restore
    - sh ../league.sh try ..
  artifacts:
    when: always
    expose_as: League summary
    paths: [.base/results/summary.md]
    reports: { junit: [.base/results/junit.xml, .base/results/leagues/*/junit.xml] }
