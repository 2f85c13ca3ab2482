name: Pull request

on: pull_request

permissions:
  contents: read

concurrency:
  group: pull-request-${{ github.event.number }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  tests:
    name: ${{ matrix.name }}
    runs-on: ubuntu-24.04
    timeout-minutes: ${{ matrix.minutes }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: Tests and compatibility
            command: mvn -B -ntp verify && .ci/compatibility
            minutes: 40
          - name: Long tests
            command: mvn -B -ntp verify -Plong -DexcludedGroups=scenarios
            minutes: 60
          - name: Built-in scenarios
            command: mvn -B -ntp verify -Plong -Dgroups=scenarios
            minutes: 60
    env:
      # Without PostgreSQL or MariaDB the tests fail, where they would otherwise skip.
      FANOUT_BENCH_TEST_DATABASES: required
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - run: sudo apt-get update -qq && sudo apt-get install -y -qq redis-server nginx-light libnginx-mod-nchan mariadb-server postgresql
      - run: npm ci --prefix examples/ws-ioredis && npm ci --prefix examples/socket.io
      # Ubuntu packages Chromium only as a snap. The runner has Chrome, with a chromedriver that matches it.
      - run: sudo ln -sf "$(command -v google-chrome)" /usr/local/bin/chromium
      - run: ${{ matrix.command }}

  gate:
    name: Latency gate
    runs-on: ubuntu-24.04
    timeout-minutes: 25
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
        with:
          path: candidate
          fetch-depth: 2
          persist-credentials: false
      # The candidate is a merge commit, and the event's base.sha can be older than its parent.
      - name: Check out the commit that the pull request was merged into
        run: git -C candidate worktree add --detach ../base HEAD^1
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - run: sudo apt-get update -qq && sudo apt-get install -y -qq redis-server

      - name: Gate the pull request against its base
        run: |
          status=0
          candidate/fanout-bench gate --baseline base --candidate candidate --out gate || status=$?
          if [ "$status" = 3 ] && [ -f gate/summary.md ]; then
            echo "::warning::The gate cannot tell; its summary says what would help."
          else
            exit "$status"
          fi

      - name: Show the summary
        if: ${{ !cancelled() && hashFiles('gate/summary.md') != '' }}
        run: cat gate/summary.md >>"$GITHUB_STEP_SUMMARY"

      # A fork's token cannot comment, so there the summary is on the run's page alone.
      - name: Post the summary
        if: ${{ !cancelled() && hashFiles('gate/summary.md') != '' && github.event.pull_request.head.repo.full_name == github.repository }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
        run: gh pr comment "$NUMBER" --repo "$GITHUB_REPOSITORY" --body-file gate/summary.md --edit-last --create-if-none

      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: gate
          path: gate

  containers:
    name: Testcontainers tests
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    env:
      # Without an engine the tests fail, where they would otherwise skip.
      FANOUT_BENCH_TEST_CONTAINERS: required
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - run: mvn -B -ntp verify -pl infrastructure -am -Dit.test=ContainerDeploymentIT
      - name: Check that none was skipped
        run: grep -q 'skipped="0"' infrastructure/target/failsafe-reports/TEST-*.ContainerDeploymentIT.xml
      - name: Play a scenario on a Redis in a container
        run: ./fanout-bench run steady --strategy streams --duration 2s --redis docker:redis:8
