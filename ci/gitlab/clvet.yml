# Builds clvet once, runs it in shards on each Debian release, and merges the results.
# Every job is in the `test` stage, which GitLab's default pipeline and Salsa's both have.
#
#   include:
#     - project: OWNER/clvet
#       file: ci/gitlab/clvet.yml
#   variables:
#     CLVET_REPOSITORY: $CI_SERVER_URL/OWNER/clvet.git
#
# ci/job describes the other variables.

variables:
  CLVET_REF: main
  CLVET_PACKAGES: pocl-opencl-icd
  CLVET_ARGUMENTS: ""

.clvet:
  stage: test
  image: debian:trixie
  variables:
    CLVET_BINARY: .clvet/clvet

clvet-build:
  extends: .clvet
  needs: []
  cache:
    key: clvet
    paths: [.clvet-cache]
  script:
    - apt-get -qq update
    - apt-get -qq install --no-install-recommends ca-certificates cargo git
    - git clone --depth 1 --branch "$CLVET_REF" -- "${CLVET_REPOSITORY:?must name the clvet repository}" .clvet-source
    - cached=.clvet-cache/$(.clvet-source/ci/job fingerprint)/clvet
    - CLVET_BINARY=$cached .clvet-source/ci/job build
    - install -D -t .clvet "$cached" .clvet-source/ci/job
  artifacts:
    paths: [.clvet]

clvet-run:
  extends: .clvet
  needs: [clvet-build]
  image: debian:$CLVET_MACHINE
  parallel:
    matrix:
      - CLVET_MACHINE: [trixie, sid]
        CLVET_SHARD: [1/2, 2/2]
  script:
    - .clvet/job install
    - .clvet/job run
  artifacts:
    when: always
    paths: [clvet-out]
    reports:
      junit: clvet-out/*/junit.xml

clvet-merge:
  extends: .clvet
  needs: [clvet-build, clvet-run]
  when: always
  script:
    - .clvet/job merge
  artifacts:
    when: always
    paths: [clvet-report]
