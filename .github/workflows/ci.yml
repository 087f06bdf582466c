name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 5 * * 1" # weekly, since new vulnerabilities are found in unchanged code

permissions:
  contents: read

jobs:
  check:
    name: make ${{ matrix.target }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        target: [test, test-race, test-mutants, test-deploy, test-package, lint, vuln]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          # The newest patch: go.mod names the oldest, whose known faults govulncheck would report.
          go-version: "1.26"
          check-latest: true
      - name: Install micromamba, which installs GoReleaser
        if: matrix.target == 'lint'
        uses: mamba-org/setup-micromamba@v2
      - run: make ${{ matrix.target }}
