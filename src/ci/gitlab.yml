# Judges a merge request's submissions against the target branch's challenges, references and settings.
# A merge request can edit this file: protect it as "Guarding the pipeline" in underpar's docs/ci.md says.
# For a secret seed, add a masked CI/CD variable named UNDERPAR_SEED.
underpar:
  image: rust:1-bookworm
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_DEPTH: "0"
    UNDERPAR_GIT_URL: "@GIT_URL@"
    UNDERPAR_CACHE: $CI_PROJECT_DIR/.underpar-ci/cache
  cache:
    key: underpar
    paths: [.underpar-ci]
  before_script:
    # What the merge request itself has put in the cache's place would be run, so it is refused.
    - test -z "$(git ls-files .underpar-ci)"
    # An entry without a toolchain fails the check: add what yours need, and remove what they do not.
    - apt-get update -qq
    - apt-get install -qq -y --no-install-recommends python3 default-jdk-headless nodejs pypy3 ruby ghc golang-go php-cli lua5.4 gawk
    # Away from the checkout, whose rust-toolchain.toml or .cargo folder would choose what runs.
    - (cd / && cargo install --locked --root "$CI_PROJECT_DIR/.underpar-ci/install" --git "$UNDERPAR_GIT_URL" underpar)
  script:
    # Add --one-author after --since to keep a merge request to one author's entries.
    - |
      BASE=
      if [ -n "${CI_MERGE_REQUEST_TARGET_BRANCH_NAME:-}" ]; then
        git fetch -q origin "$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
        BASE=$(git rev-parse FETCH_HEAD)
      fi
      TRUSTED=$(mktemp -d)
      git archive "${BASE:-HEAD}" | tar -x -C "$TRUSTED"
      .underpar-ci/install/bin/underpar -C "$TRUSTED"@FOLDER@ check --submissions .@FOLDER@ \
        ${BASE:+--since "$BASE"} --isolation restricted --deny-unavailable \
        --format table --format junit=underpar-junit.xml
  artifacts:
    when: always
    reports:
      junit: underpar-junit.xml
