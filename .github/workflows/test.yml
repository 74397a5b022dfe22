name: test
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        include:
          - { python: "3.11", constraints: constraints.txt }
          - { python: "3.13", constraints: constraints.txt }
          - { python: "3.11", constraints: constraints-oldest.txt }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: make test CONSTRAINTS=${{ matrix.constraints }}
