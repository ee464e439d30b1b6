name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    container:
      # .ci/run installs Debian 12's PostgreSQL 15, HypoPG and Chromium.
      image: debian:12
      # As root, the embedded PostgreSQL starts in a user namespace, which Docker forbids by default.
      # The tests wait for killed servers to go, and only an init process reaps those.
      options: --privileged --init
    env:
      # The tests that read ../shared/data skip; all others must run.
      QUERYARENA_NO_REFERENCE_DATA: 1
    strategy:
      fail-fast: false
      matrix:
        java: [17, 25]
    steps:
      - run: apt-get update -qq && apt-get install -y -qq git curl ca-certificates bzip2 maven
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: ${{ matrix.java }}
          cache: maven
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: .ci/run
