# Builds what `make dist` builds, tries it, and attaches it to a draft release of the tag.
name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: write
jobs:
  release:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: make dist
      - run: grader/scripts/try-install.sh
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "See docs/install.md." target/dist/*
        env:
          GH_TOKEN: ${{ github.token }}
