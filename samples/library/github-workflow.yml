# Copy this to .github/workflows/ in a repository that has a cu2asc-project.json and, under tools/, cu2asc's package.
name: cu2asc
on: [push, pull_request]
permissions:
  contents: read
  security-events: write
jobs:
  verify:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - name: Install cu2asc
        run: apt-get update && apt-get install -y ./tools/cu2asc_*.deb
      - uses: actions/cache@v4
        with:
          path: .cu2asc-cache
          key: cu2asc-${{ github.sha }}
          restore-keys: cu2asc-
      - name: Compare the translation with the CUDA source
        run: cu2asc verify --cache .cu2asc-cache --html review.html --junit junit.xml --sarif results.sarif
      - if: always()
        uses: github/codeql-action/upload-sarif@v3
        with:
          sarif_file: results.sarif
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: cu2asc
          path: |
            review.html
            junit.xml
