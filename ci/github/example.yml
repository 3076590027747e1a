# Copy to .github/workflows/opencl.yml, and replace OWNER/clvet and its version.
name: OpenCL
on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
        shard: [1/2, 2/2]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/clvet/ci/github@v0.1.0
        with:
          packages: pocl-opencl-icd
          arguments: --icd pocl
          machine: ${{ matrix.runner }}
          shard: ${{ matrix.shard }}

  report:
    needs: test
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: OWNER/clvet/ci/github@v0.1.0
        with:
          command: merge
      # A machine whose jobs all died leaves nothing for the merge to miss.
      - if: needs.test.result != 'success'
        run: exit 1
