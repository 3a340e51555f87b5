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
      - name: Cache underpar and the builds
        uses: actions/cache@v5
        with:
          path: |
            ~/.underpar-install
            ~/.cache/underpar/builds
          key: underpar-${{ runner.os }}-${{ github.sha }}
          restore-keys: underpar-${{ runner.os }}-
      # An entry without a toolchain fails the check: add what yours need, and remove what they do not.
      - name: Install toolchains
        run: |
          sudo apt-get update -qq
          sudo apt-get install -qq -y --no-install-recommends pypy3 ruby ghc golang-go php-cli lua5.4 gawk
      - name: Install underpar
        run: cargo install --locked --root "$HOME/.underpar-install" --git "$UNDERPAR_GIT_URL" underpar
      - name: Judge
        env:
          # Empty for a pull request from a fork, which then gets the fixed seed.
          UNDERPAR_SEED: ${{ secrets.UNDERPAR_SEED }}
          BASE: ${{ github.event.pull_request.base.sha }}
        # Add --one-author after --since to keep a pull request to one author's entries.
        run: |
          "$HOME/.underpar-install/bin/underpar" -C trusted@FOLDER@ check --submissions proposed@FOLDER@ \
            ${BASE:+--since "$BASE"} --isolation restricted --deny-unavailable \
            --format table --format github --format junit=underpar-junit.xml
      - name: Keep the report
        if: always()
        uses: actions/upload-artifact@v7
        with:
          name: underpar-junit
          path: underpar-junit.xml
