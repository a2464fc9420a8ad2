default:
  image: python:3.12
  before_script:
    - apt-get update && apt-get install --yes bubblewrap

pages:
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  cache: { key: results, paths: [results], when: always }
  script:
    - pip install --requirement referee-source.txt
    - mode=$([ "$CI_PIPELINE_SOURCE" = schedule ] && echo fresh || true)
    - sh league.sh $mode || echo $? > failed
    - cp -R results/site public
  artifacts: { paths: [public, failed], reports: { junit: results/junit.xml } }

gates:
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  needs: [pages]
  script: ["test ! -e failed"]

proposal:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables: { GIT_DEPTH: 0 }
  cache: { key: results, paths: [results], policy: pull }
  script:
    - git worktree add --detach base "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
    - if [ -d results ]; then mv results base/; fi
    - cd base && pip install --requirement referee-source.txt
    - sh league.sh try ..
  artifacts: { when: always, paths: [base/results/summary.md], reports: { junit: base/results/junit.xml } }
