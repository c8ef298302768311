name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, node: 20 }
          - { os: ubuntu-latest, node: 24 }
          - { os: macos-latest, node: 24 }
          - { os: windows-latest, node: 24 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - name: Install the programs that the Linux tests need
        if: runner.os == 'Linux'
        # Ubuntu's AppArmor rules allow the sandbox of the runner's Chrome, and not that of its Chromium.
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends xvfb openbox xdotool xterm openssh-server ffmpeg
          echo TABDUCT_BROWSER=google-chrome >> "$GITHUB_ENV"
      - if: runner.os == 'macOS'
        run: brew install ffmpeg
      - if: runner.os == 'Windows'
        run: choco install ffmpeg --no-progress
      - run: npm test
