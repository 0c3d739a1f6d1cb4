# The pinned environment for conda users: `conda env create -f envs/environment.yaml`.
name: advrepro
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - -r requirements.txt
