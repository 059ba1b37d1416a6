name: CI
on: [push, pull_request]
jobs:
  checks:
    runs-on: ubuntu-latest
    container: node:22-bookworm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update -qq && apt-get install -y -qq python3-venv python3-dev
      - run: .ci/run
