name: kubevet
description: Check that Kubernetes' own components will start with the configuration in a repository.
branding:
  icon: check-circle
  color: blue

inputs:
  paths:
    description: The files and folders to check, one a line.
    default: .
  kube-version:
    description: The Kubernetes version, such as "1.34" or "1.32-1.34". By default, what .kubevet.yaml or the files say.
    default: ""
  fail-on:
    description: The lowest level that fails the job (error, warning or note), or never.
    default: error
  sarif-file:
    description: Where to write the SARIF report. It is written whether or not the job fails for its findings.
    default: kubevet.sarif
  args:
    description: Further flags for kubevet check, one a line, such as --profile=cis.
    default: ""

outputs:
  sarif-file:
    description: The SARIF report. Empty if kubevet could not run.
    value: ${{ steps.check.outputs.sarif-file }}

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - name: Build kubevet
      shell: bash
      env:
        GOWORK: "off"
      run: go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RUNNER_TEMP/kubevet/" ./cmd/kubevet

    - name: Check
      id: check
      shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_KUBE_VERSION: ${{ inputs.kube-version }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_ARGS: ${{ inputs.args }}
      run: |
        args=(--format=github "--output=sarif=$INPUT_SARIF_FILE" "--kube-version=$INPUT_KUBE_VERSION" "--fail-on=$INPUT_FAIL_ON")
        while read -r line; do
          if [[ -n $line ]]; then args+=("$line"); fi
        done <<< "$INPUT_ARGS"$'\n--\n'"$INPUT_PATHS"

        # A report or link that the checkout has under this name must not pass for this run's.
        # kubevet refuses to replace any other file.
        if [[ -L $INPUT_SARIF_FILE || $INPUT_SARIF_FILE == *.sarif ]] || grep -qs '^          "name": "kubevet",' -- "$INPUT_SARIF_FILE"; then
          rm -f -- "$INPUT_SARIF_FILE"
        fi
        if [[ -s $INPUT_SARIF_FILE ]]; then taken=true; else taken=false; fi
        mkdir -p -- "$(dirname -- "$INPUT_SARIF_FILE")"
        status=0
        "$RUNNER_TEMP/kubevet/kubevet" check "${args[@]}" || status=$?
        if ! $taken && [[ -s $INPUT_SARIF_FILE ]]; then echo "sarif-file=$INPUT_SARIF_FILE" >> "$GITHUB_OUTPUT"; fi
        exit "$status"
