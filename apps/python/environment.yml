# What the package needs to build, run and pass ./check.
name: queryarena
channels:
  - conda-forge
dependencies:
  - python=3.12
  - gymnasium=1.2
  - jpype1=1.7
  - numpy=2
  - urllib3=2
  - pyarrow-core
  - libparquet
  - hatchling
  - pip
  - mypy=1.20
  - pytest=9
  - ruff=0.16
