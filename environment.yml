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
  - alembic
  - babel
  - beautifulsoup4
  - defusedxml
  - filelock
  - ipykernel>=7
  - ipython
  - jinja2
  - jupyter_client
  - jupyter_server
  - jupyterlab>=4
  - markdown-it-py
  - markupsafe
  - matplotlib-base
  - mdit-py-plugins
  - msgspec
  - nbclient
  - nbconvert
  - nbformat
  - nbgrader>=0.9.5,<0.10
  - nh3
  - numpy
  - openpyxl
  - pandas
  - pillow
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
  - sqlalchemy
  - statsmodels
  - tornado
  - traitlets
  - typer>=0.15
  - pip
  # The course itself. What conda-forge lacks, pip adds from PyPI.
  - pip:
      - --editable .
