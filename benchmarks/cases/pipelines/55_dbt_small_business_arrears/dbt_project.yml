name: sme_underwriting
version: "0.9.2"
config-version: 2
profile: lending_warehouse
model-paths: ["models"]
macro-paths: ["macros"]
models:
  sme_underwriting:
    +materialized: table
    +schema: decisioning
