name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/setup
        with:
          node-version: "20"
      - run: sudo apt-get install -y zsh fish graphviz
      - uses: temporalio/setup-temporal@v0
      - run: .ci/run
      - run: npm pack
      - uses: actions/upload-artifact@v4
        with:
          name: command-line
          path: repertoire-*.tgz
          if-no-files-found: error

  desktop:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-24.04
            display: xvfb-run --auto-servernum
          - os: macos-15
          # Windows has no sandbox, so it leaves out the journeys that test, publish or run Python.
          - os: windows-2025
            journeys: e2e/window e2e/programs e2e/forms e2e/backup e2e/typescript
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/setup
        with:
          # Electron's own tools ask for this; the app does not.
          node-version: "24"
      - run: node node_modules/electron/install.js
      - name: Build the installers
        # A deb must name a homepage.
        run: npm run installers -- --publish never "-c.extraMetadata.homepage=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - uses: actions/upload-artifact@v4
        with:
          name: installers-${{ runner.os }}
          path: |
            release/*.dmg
            release/*.exe
            release/*.AppImage
            release/*.deb
          if-no-files-found: error
      - run: npx playwright install chromium
      - name: Run the journeys in Electron
        run: ${{ matrix.display }} npx playwright test ${{ matrix.journeys }}
        env:
          REPERTOIRE_E2E: electron
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: failed-journeys-${{ runner.os }}
          path: test-results
