name: Try the action

on:
  pull_request:
    paths: [action.yml, .github/workflows/try-action.yml]

permissions:
  contents: read

jobs:
  gate:
    strategy:
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - id: kubevet
        uses: ./
        continue-on-error: true
        with:
          paths: testdata/example
          kube-version: "1.34"
      - name: The gate failed, and left its report
        shell: bash
        env:
          OUTCOME: ${{ steps.kubevet.outcome }}
          REPORT: ${{ steps.kubevet.outputs.sarif-file }}
        run: test "$OUTCOME" = failure && grep -q removed-flag "$REPORT"
