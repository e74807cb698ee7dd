name: Test and release

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      # The frozen campaigns and their exports must keep their bytes.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install -e ".[test,postgres]"
      # Those that need a browser or PostgreSQL are left to .ci/run, which installs them.
      - run: python -m pytest -n auto -m "not (browser or postgres)"

  wheel:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip wheel --no-deps --wheel-dir dist .
      - name: Check that the tag names this version
        run: ls dist/restledger-"${GITHUB_REF_NAME#v}"-*.whl
      - uses: actions/upload-artifact@v4
        with:
          name: wheel
          path: dist/*.whl
          if-no-files-found: error

  program:
    if: github.ref_type == 'tag'
    needs: test
    strategy:
      matrix:
        # A tar file keeps the permission to run the program, which a bare download loses.
        include:
          - { os: ubuntu-latest, system: linux, archive: gztar }
          - { os: windows-latest, system: windows, archive: zip }
          - { os: macos-latest, system: macos, archive: gztar }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        # A login shell activates the environment.
        shell: bash -el {0}
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-file: program/environment.yml
      - run: python -m pip install -e ".[test,postgres,program]"
      - run: python -m PyInstaller program/restledger.spec
      - run: python -m pytest program
      - name: Pack the program with its licences
        shell: python
        run: |
          import shutil

          shutil.make_archive("packed/restledger-${{ matrix.system }}", "${{ matrix.archive }}", "dist")
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: packed/*
          if-no-files-found: error

  release:
    needs: [wheel, program]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: files
          merge-multiple: true
      - name: Draft the release, for its owner to publish
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" files/* --draft --verify-tag --title "$GITHUB_REF_NAME" --notes "See CHANGELOG.md."
