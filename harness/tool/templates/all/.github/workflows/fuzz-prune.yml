name: Prune the fuzzing corpus
on:
  schedule:
    - cron: '17 4 * * *'
  workflow_dispatch:
permissions: read-all
concurrency: fuzz-corpus # each upload replaces the corpus, so these runs must not overlap
jobs:
  fuzz-prune:
    runs-on: ubuntu-latest
    steps:
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c
          github-token: ${{ secrets.GITHUB_TOKEN }}
          sanitizer: address
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          language: c
          github-token: ${{ secrets.GITHUB_TOKEN }}
          sanitizer: address
          mode: prune
          fuzz-seconds: 600 # shared among all properties
