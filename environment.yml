# The instructor's environment, for those who use conda. In this folder:
#
#     conda env create -f environment.yml
#     conda activate regression-course
#     course demo
name: regression-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - filelock
  - jinja2
  - jupyterlab>=4
  - matplotlib-base
  - msgspec
  - nbgrader>=0.9.5,<0.10
  - nh3
  - numpy
  - openpyxl
  - pandas
  - pooch
  - psutil
  - rich
  - scikit-learn
  - scipy
  - seaborn
  - statsmodels
  - typer>=0.15
  - pip
  # The course itself. On Linux this adds the two confinement bindings from PyPI.
  - pip:
      - --editable .
