version: 2

sources:
  - name: pas
    description: Policy administration system, UK household book
    tables:
      - name: policy_terms
        columns:
          - {name: term_id, description: One annual policy term}
          - {name: property_id, description: Insured address key}
          - {name: term_start, description: First day of cover for the term}
          - {name: first_inception, description: Date the customer first took out the policy}
          - {name: postcode_district, description: Outward postcode of the insured address}
          - {name: buildings_si, description: "Buildings sum insured, GBP"}
          - {name: contents_si, description: "Contents sum insured, GBP"}
          - {name: compulsory_xs_pence, description: "Compulsory excess, pence"}
          - {name: voluntary_xs_pence, description: "Voluntary excess, pence"}
          - {name: occupants, description: Number of residents declared at quote}
          - {name: unoccupied_days, description: "Days per year the home is left empty, declared at quote"}
          - {name: leak_detector, description: True if a leak detector was declared at quote}
          - {name: ph_title, description: "Policyholder's title (Mr, Mrs, Ms, Miss, Mx, Dr)"}
          - {name: is_void, description: True if the record was keyed in error}
          - {name: eow_claim, description: 1 if an escape-of-water loss occurred during the term}
      - name: properties
        columns:
          - {name: property_id, description: Insured address key}
          - {name: year_built, description: Year of construction}
          - {name: property_type, description: "Flat, terraced, semi, detached or bungalow"}
          - {name: gross_internal_area, description: "Gross internal floor area, square feet"}
          - {name: bedrooms, description: Number of bedrooms}
          - {name: bathrooms, description: Number of bathrooms and shower rooms}
  - name: claims
    tables:
      - name: claims
        description: All household claims to date
        columns:
          - {name: property_id, description: Insured address key}
          - {name: peril, description: "Cause of loss (EOW, FIRE, THEFT, STORM, AD)"}
          - {name: loss_date, description: Date of the loss}
          - {name: reported_on, description: Date the claim was notified}
          - {name: settled_on, description: Date of final settlement}
          - {name: paid_amount, description: "Total paid at settlement, GBP"}
  - name: geo
    tables:
      - name: district_environment
        columns:
          - {name: postcode_district, description: Outward postcode}
          - {name: water_hardness, description: "Mains water hardness, mg/L as calcium carbonate"}
          - {name: frost_days, description: "Air frost days per year, 1981-2010 average"}

models:
  - name: stg_policy_terms
    description: Valid policy terms from 2016 on, money in GBP
  - name: stg_properties
    description: One row per insured address
  - name: int_claim_history
    description: Claim aggregates per policy term
  - name: int_district_experience
    description: One row per postcode district
  - name: water_claim_features
    description: Training table for the escape-of-water frequency model, which prices each term at term_start
    columns:
      - name: term_id
        description: One annual policy term
        tests: [unique, not_null]
      - name: eow_claim
        description: Target. 1 if an escape-of-water loss occurred during the term
