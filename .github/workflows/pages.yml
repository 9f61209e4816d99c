# Publishes the site when a release is published, or by hand. docs/architecture.md has the settings that this needs.
name: Pages

on:
  release:
    types: [published]
  workflow_dispatch:

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/setup
      - run: npm run build
      - name: Attach the script, the single file and the tarball to the release
        if: github.event_name == 'release'
        run: |
          test -d "site/$GITHUB_REF_NAME"
          gh release upload "$GITHUB_REF_NAME" dist/widemargin.element.js dist/widemargin.html \
            "site/$GITHUB_REF_NAME/widemargin.tgz" --clobber
      # A deployment replaces the whole site, and other people's tags and lock files name these files.
      - name: Keep the script and the tarball of every release
        shell: bash
        run: |
          gh api --paginate "repos/$GITHUB_REPOSITORY/releases" \
            --jq '.[] | select((.draft | not) and any(.assets[]; .name == "widemargin.element.js")) | .tag_name' |
            xargs -I TAG gh release download TAG --pattern widemargin.element.js --pattern widemargin.tgz --dir site/TAG --clobber
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
