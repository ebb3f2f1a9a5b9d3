# For a tag such as v0.2.0: builds the wheel and the tarball, tests them, and attaches them to a draft release.
name: packages
on:
  push:
    tags: ["v*"]
permissions:
  contents: write
jobs:
  packages:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: ./dev package "$GITHUB_REF_NAME"
      - run: .ci/run packages
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes build/packages/*
        env:
          GH_TOKEN: ${{ github.token }}
