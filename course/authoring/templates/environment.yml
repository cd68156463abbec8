# All that this lab needs. In a terminal, in this folder:
#
#     conda env create -f environment.yml
#     conda activate regression-labs
#     jupyter lab
#
# Without conda, on Python 3.11 or later, `pip install` the packages listed below python.
name: regression-labs
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - jupyterlab>=4
  - matplotlib
  - numpy
  - pandas
  - scikit-learn
  - scipy
  - seaborn
  - statsmodels
