# Checks every exercise on each push, with no GPU. Each has a step of its own, which shows its findings and its hint.
name: check
on: [push, workflow_dispatch]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: bash .devcontainer/install.sh
        id: install
