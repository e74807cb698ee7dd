# The Python that the program is built with. Most others come with an older SQLite than restledger.spec accepts.
name: restledger-program
channels:
  - conda-forge
dependencies:
  - python=3.11
  - libsqlite>=3.51.3
  - pip
