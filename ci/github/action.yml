name: clvet
description: Test an OpenCL stack with clvet, or merge the results of several such jobs.

inputs:
  command:
    description: "`run`, or `merge` to join the results of this workflow's `run` jobs."
    default: run
  packages:
    description: What to install with apt before a run, as names or .deb files. Empty installs nothing.
    default: pocl-opencl-icd
  arguments:
    description: For `clvet run`, such as `--suite tests/opencl --icd pocl`.
    default: ""
  machine:
    description: A label for this job's results. Jobs that differ in more than their shard need different ones.
    default: ""
  shard:
    description: K/N, to run the Kth of N shards of the cases.
    default: ""
  no-device:
    description: "`fail` or `pass`: what the lack of any device means."
    default: fail
  binary:
    description: The path of a clvet to use. By default the action builds its own, and caches it.
    default: ""

# Inputs reach the shell through the environment alone, so none can be read as a command.
runs:
  using: composite
  steps:
    - id: names
      shell: bash
      env:
        CLVET_MACHINE: ${{ inputs.machine }}
        CLVET_SHARD: ${{ inputs.shard }}
        # The same when a job is run again, so that its new results replace its old ones.
        CLVET_JOB: ${{ github.job }} ${{ strategy.job-index }} ${{ runner.arch }} ${{ toJSON(inputs) }}
      run: |
        key=$("$GITHUB_ACTION_PATH/../job" fingerprint)
        folder=$("$GITHUB_ACTION_PATH/../job" name)
        artifact=$("$GITHUB_ACTION_PATH/../job" artifact)
        printf 'key=%s\nfolder=clvet-out/%s\nartifact=%s\n' "$key" "$folder" "$artifact" >> "$GITHUB_OUTPUT"

    - if: inputs.binary == ''
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/clvet-bin
        key: clvet-${{ steps.names.outputs.key }}

    - if: inputs.binary == ''
      shell: bash
      env:
        CLVET_BINARY: ${{ runner.temp }}/clvet-bin/clvet
      run: '"$GITHUB_ACTION_PATH/../job" build'

    - if: inputs.command == 'run' && inputs.packages != ''
      shell: bash
      env:
        CLVET_PACKAGES: ${{ inputs.packages }}
      run: '"$GITHUB_ACTION_PATH/../job" install'

    - if: inputs.command == 'merge'
      uses: actions/download-artifact@v4
      with:
        pattern: clvet-*
        path: clvet-out

    - shell: bash
      env:
        COMMAND: ${{ inputs.command }}
        CLVET_BINARY: ${{ inputs.binary || format('{0}/clvet-bin/clvet', runner.temp) }}
        CLVET_ARGUMENTS: ${{ inputs.arguments }}
        CLVET_MACHINE: ${{ inputs.machine }}
        CLVET_SHARD: ${{ inputs.shard }}
        CLVET_NO_DEVICE: ${{ inputs.no-device }}
      run: |
        [[ $COMMAND == run || $COMMAND == merge ]] || { echo "command must be run or merge" >&2; exit 2; }
        "$GITHUB_ACTION_PATH/../job" "$COMMAND"

    - if: always()
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.command == 'merge' && 'merged-clvet-report' || steps.names.outputs.artifact }}
        path: ${{ inputs.command == 'merge' && 'clvet-report' || steps.names.outputs.folder }}
        overwrite: true
