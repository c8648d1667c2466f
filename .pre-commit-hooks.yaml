- id: kgfe-audit
  name: Audit features with kgfe
  description: Checks the units, lineage and leaks of features in SQL, dbt, Python and Excel.
  entry: kgfe audit --allow-empty
  language: python
  files: \.(sql|py|ipynb|xlsx|xlsm)$
  require_serial: true
