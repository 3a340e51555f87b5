# Judges a pull request's submissions against the base branch's challenges, references and settings.
# A pull request can edit this file: protect it as "Guarding the pipeline" in underpar's docs/ci.md says.
name: underpar

on:
  pull_request:
  push:
    branches: [main, master]

permissions:
  contents: read

env:
  UNDERPAR_RELEASE_URL: "@RELEASE_URL@"
  UNDERPAR_GIT_URL: "@GIT_URL@"

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - name: Check out the exam
        uses: actions/checkout@v6
        with:
          ref: ${{ github.event.pull_request.base.sha || github.sha }}
          path: trusted
          persist-credentials: false
      - name: Check out the submissions
        uses: actions/checkout@v6
        with:
          path: proposed
          fetch-depth: 0
          persist-credentials: false
      # GitHub gives what a pull request saves to that pull request alone.
      - name: Cache results and builds
        uses: actions/cache@v5
        with:
          path: |
            ~/.underpar-install
            ~/.cache/underpar/builds
            ~/.cache/underpar/results
          key: underpar-${{ runner.os }}-${{ runner.arch }}-${{ github.sha }}
          restore-keys: underpar-${{ runner.os }}-${{ runner.arch }}-
      - name: Install underpar
        run: |
          mkdir -p "$HOME/.underpar-install/bin"
          cd "$(mktemp -d)"
          archive="underpar-$(uname -m)-unknown-linux-gnu.tar.gz"
          if curl -fsSL -O "$UNDERPAR_RELEASE_URL/$archive" -O "$UNDERPAR_RELEASE_URL/$archive.sha256"; then
            sha256sum --check "$archive.sha256"
            tar -xzf "$archive" -C "$HOME/.underpar-install/bin" underpar
          else
            cargo install --locked --root "$HOME/.underpar-install" --git "$UNDERPAR_GIT_URL" underpar
          fi
      - name: Judge
        env:
          # Empty for a pull request from a fork, which then gets the fixed seed.
          UNDERPAR_SEED: ${{ secrets.UNDERPAR_SEED }}
          BASE: ${{ github.event.pull_request.base.sha }}
        # After --since, --allow-new-challenges lets a pull request add a problem or change a shared file,
        # --max-slowdown 1.5 fails one that slows a solution, and --one-author keeps one to one author's entries.
        run: |
          check() {
            "$HOME/.underpar-install/bin/underpar" -C trusted@FOLDER@ check ${BASE:+--submissions proposed@FOLDER@ --since "$BASE"} "$@"
          }
          packages=$(check --list-packages)
          if [ -n "$packages" ]; then
            sudo apt-get update -qq
            echo "$packages" | xargs sudo apt-get install -qq -y --no-install-recommends
          fi
          check --isolation restricted --deny-unavailable --format table --format github --format junit=underpar-junit.xml
      - name: Keep the report
        if: always()
        uses: actions/upload-artifact@v7
        with:
          name: underpar-junit
          path: underpar-junit.xml
