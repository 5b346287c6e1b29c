---
name: CI

"on":
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 4 * * 1"  # New releases of ansible-core and openstacksdk can break an unchanged tree.

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  make:
    name: make ${{ matrix.targets }}
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - {targets: lint check-package}
          - {targets: sanity}
          - {targets: test-all, lab: true}
          - {targets: test-contrary, lab: true}
          - {targets: test-versions, lab: true}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
          fetch-depth: 0  # The upgrade test runs the last release from the history.
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2
        if: matrix.lab
        with:
          micromamba-binary-path: ${{ runner.temp }}/bin/micromamba
          init-shell: none
      - run: make ${{ matrix.targets }}
      - name: Keep the lab's logs
        if: failure() && matrix.lab
        uses: actions/upload-artifact@v4
        with:
          name: lab-logs-${{ strategy.job-index }}
          path: |
            ~/.cache/plumbline-lab/log
            ~/.cache/plumbline-lab/contrary/log

  ha:
    name: make test-ha SCENARIO=${{ matrix.scenario }}
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        scenario: [nova_ha, nova_ha_long, nova_ha_operations, nova_ha_upgrade, nova_ha_bare, nova_ha_existing]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
          fetch-depth: 0  # nova_ha_upgrade deploys the last release from the history.
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: make setup
      - name: Run make test-ha as root, which its containers need
        run: sudo --set-home make test-ha SCENARIO=${{ matrix.scenario }}
