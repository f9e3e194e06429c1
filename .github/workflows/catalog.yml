name: Catalog

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

concurrency: catalog

jobs:
  update:
    runs-on: ubuntu-22.04 # later images keep bubblewrap from making user namespaces
    timeout-minutes: 240
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache: false
      - uses: mamba-org/setup-micromamba@v2
      - run: sudo apt-get update && sudo apt-get install --yes bubblewrap
      - name: Measure new releases
        run: go run -C cmd/catalog-gen . update
        env:
          GOTOOLCHAIN: auto # a new Kubernetes may need a newer Go
      - name: Open a pull request
        env:
          GH_TOKEN: ${{ github.token }}
          BRANCH: update-catalog
        run: |
          git add engine/internal/catalog/data rules/internal/kubecel/data
          git diff --cached --quiet && exit
          git -c user.name='github-actions[bot]' -c user.email='github-actions[bot]@users.noreply.github.com' \
            commit --message 'Add new Kubernetes releases to the catalog'
          gh auth setup-git
          git push --force origin "HEAD:refs/heads/$BRANCH"
          if [ -z "$(gh pr list --head "$BRANCH" --json number --jq '.[].number')" ]; then
            gh pr create --head "$BRANCH" --title 'Add new Kubernetes releases to the catalog' \
              --body 'Measured and verified by catalog-gen. docs/catalog.md says what to check before merging.'
          fi
      - run: go test ./...
