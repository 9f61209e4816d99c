# Publishes the package when a release is published. docs/architecture.md has the settings that this needs.
name: npm

on:
  release:
    types: [published]

jobs:
  publish:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/setup
        with:
          node-version: "24"
      - name: Check that the tag names this version
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version package.json)"
      - run: bash .ci/run
      - name: Name the repository, which provenance requires
        run: npm pkg set repository.type=git "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
      - name: Publish what was just built and tested
        env:
          TAG: ${{ github.event.release.prerelease && 'next' || 'latest' }}
        run: npm publish --ignore-scripts --provenance --access public --tag "$TAG"
