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
  - babel
  - beautifulsoup4
  - defusedxml
  - filelock
  - jinja2
  - jupyterlab>=4
  - markdown-it-py
  - matplotlib-base
  - mdit-py-plugins
  - msgspec
  - nbgrader>=0.9.5,<0.10
  - nh3
  - numpy
  - openpyxl
  - pandas
  - platformdirs
  - pooch
  - psutil
  - pygments
  - python-dateutil
  - python-tzdata
  - requests
  - rich
  - scikit-learn
  - scipy
  - seaborn
  - statsmodels
  - typer>=0.15
  - pip
  # The course itself. What conda-forge lacks, pip adds from PyPI.
  - pip:
      - --editable .
