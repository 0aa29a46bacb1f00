name: Fuzz and grow the corpus
# A run can upload only one artifact of each name, and the names of corpora and crashes do not
# include the sanitizer. So each sanitizer has its own run, which starts from the previous corpus.
on:
  schedule:
    - cron: '17 0 * * *' # address
    - cron: '17 2 * * *' # undefined
  workflow_dispatch:
    inputs:
      sanitizer:
        description: The sanitizer
        type: choice
        options: [address, undefined]
permissions: read-all
concurrency: fuzz-corpus # each upload replaces the corpus, so these runs must not overlap
env:
  FUZZ_SANITIZER: >-
    ${{ inputs.sanitizer || github.event.schedule == '17 2 * * *' && 'undefined' || 'address' }}
jobs:
  fuzz-batch:
    runs-on: ubuntu-latest
    steps:
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c
          github-token: ${{ secrets.GITHUB_TOKEN }}
          sanitizer: ${{ env.FUZZ_SANITIZER }}
          upload-build: true # renews the build of fuzz-build.yml before its artifact expires
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          language: c
          github-token: ${{ secrets.GITHUB_TOKEN }}
          sanitizer: ${{ env.FUZZ_SANITIZER }}
          mode: batch
          fuzz-seconds: 3600 # shared among all properties
