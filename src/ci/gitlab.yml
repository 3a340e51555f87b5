# Judges a merge request's submissions against the target branch's challenges, references and settings.
# A merge request can edit this file: protect it as "Guarding the pipeline" in underpar's docs/ci.md says.
# For a secret seed, add a masked CI/CD variable named UNDERPAR_SEED.
underpar:
  image: buildpack-deps:bookworm-scm
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_DEPTH: "0"
    # Where the archives that were built from @GIT_URL@ may be.
    UNDERPAR_RELEASE_URLS: "@RELEASE_URLS@"
    UNDERPAR_CACHE: $CI_PROJECT_DIR/.underpar-ci/cache
    MICROMAMBA_URL: https://github.com/mamba-org/micromamba-releases/releases/latest/download
  cache:
    # One for each merge request, and one for the default branch. GitLab keeps a protected branch's apart from the rest.
    - key: underpar-$CI_MERGE_REQUEST_IID
      paths: [.underpar-ci/cache/builds, .underpar-ci/cache/results]
    - key:
        prefix: underpar-fetched-$CI_MERGE_REQUEST_IID
        files: [@LOCK@]
      paths: [.underpar-ci/cache/environments, .underpar-ci/cache/dependencies]
  before_script:
    # What the merge request itself has put in the cache's place would be trusted, so it is refused.
    - test -z "$(git ls-files .underpar-ci)"
    - |
      mkdir -p .underpar-ci/install/bin
      archive="underpar-$(uname -m)-unknown-linux-gnu.tar.gz"
      (
        cd .underpar-ci/install
        for url in $UNDERPAR_RELEASE_URLS; do
          if curl -fsSL -O "$url/$archive" && curl -fsSL -O "$url/$archive.sha256"; then break; fi
        done
        sha256sum --check "$archive.sha256" && tar -xzf "$archive" -C bin underpar
      )
    # It installs the pinned toolchains.
    - |
      export MAMBA_EXE="$PWD/.underpar-ci/install/bin/micromamba"
      url="$MICROMAMBA_URL/micromamba-linux-$(uname -m | sed s/x86_64/64/)"
      curl -fsSL -o "$MAMBA_EXE" "$url"
      echo "$(curl -fsSL "$url.sha256" | cut -d' ' -f1)  $MAMBA_EXE" | sha256sum --check
      chmod +x "$MAMBA_EXE"
  script:
    # After --since, --allow-new-challenges lets a merge request add a problem or change a shared file,
    # --max-slowdown 1.5 fails one that slows a solution, and --one-author keeps one to one author's entries.
    - |
      BASE=
      if [ -n "${CI_MERGE_REQUEST_TARGET_BRANCH_NAME:-}" ]; then
        # For a merge request from a fork, `origin` is the fork, so the target's own project is asked.
        git -c credential.helper='!f() { echo username=gitlab-ci-token; echo "password=$CI_JOB_TOKEN"; }; f' \
          fetch -q "$CI_MERGE_REQUEST_PROJECT_URL.git" "refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
        BASE=$(git rev-parse FETCH_HEAD)
      fi
      TRUSTED=$(mktemp -d)
      git worktree add -q --detach "$TRUSTED" "${BASE:-HEAD}"
      check() {
        .underpar-ci/install/bin/underpar -C "$TRUSTED"@FOLDER@ check ${BASE:+--submissions .@FOLDER@ --since "$BASE"} "$@"
      }
      packages=$(check --list-packages)
      if [ -n "$packages" ]; then
        apt-get update -qq
        echo "$packages" | xargs apt-get install -qq -y --no-install-recommends
      fi
      locked=$([ ! -f "$TRUSTED"@FOLDER@/underpar.lock ] || echo --locked)
      # Status 3 is a failed download, which the check tries again with the proposed manifests.
      .underpar-ci/install/bin/underpar -C "$TRUSTED"@FOLDER@ fetch ${locked:+"$locked"} --isolation restricted || [ $? = 3 ]
      check --fetch --isolation restricted --deny-unavailable --format table --format junit=underpar-junit.xml
  artifacts:
    when: always
    reports:
      junit: underpar-junit.xml
