name: Report fuzzing coverage
on:
  schedule:
    - cron: '17 5 * * *'
  workflow_dispatch:
permissions: read-all
jobs:
  fuzz-coverage:
    runs-on: ubuntu-latest
    steps:
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c
          github-token: ${{ secrets.GITHUB_TOKEN }}
          sanitizer: coverage
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          language: c
          github-token: ${{ secrets.GITHUB_TOKEN }}
          sanitizer: coverage
          mode: coverage
          fuzz-seconds: 600 # shared among all properties
