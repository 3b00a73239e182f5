# Every push is tested and linted. The slow checks run weekly, or when asked for.
name: CI
on:
  push:
  pull_request:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:
permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    strategy:
      fail-fast: false
      matrix:
        check: >-
          ${{ fromJSON((github.event_name == 'push' || github.event_name == 'pull_request')
            && '["tests"]' || '["long", "sanitize", "clang", "windows", "arm64"]') }}
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: ~/.cache
          key: ${{ matrix.check }}-${{ github.sha }}
          restore-keys: ${{ matrix.check }}-
      - run: git config --global --add safe.directory "$PWD"
      - if: matrix.check == 'tests'
        run: .ci/run
      - if: matrix.check != 'tests'
        run: scripts/check-deep ${{ matrix.check }}
