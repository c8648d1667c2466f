version: 2

sources:
  - name: pas
    description: Nightly extract from the policy administration system.
    schema: raw_pas
    tables:
      - name: policy_terms
        description: One row per annual home policy term. Risk details are as quoted before the term starts unless stated.
        columns:
          - {name: term_id, description: "Policy term identifier."}
          - {name: policy_id, description: "Policy identifier, constant across renewals."}
          - {name: term_start, description: "First day of cover for the term; the prediction is made at the start of this day."}
          - {name: first_inception, description: "Date the policy was first taken out."}
          - {name: bldg_si, description: "Buildings sum insured, EUR."}
          - {name: cnts_si, description: "Contents sum insured, including valuables, EUR."}
          - {name: valuables_si, description: "Part of the contents sum insured that covers valuables, EUR."}
          - {name: vol_xs, description: "Voluntary excess, euro cents."}
          - {name: comp_xs, description: "Compulsory excess, euro cents."}
          - {name: rebuild_est, description: "Estimated rebuild cost, EUR."}
          - {name: floor_area, description: "Internal floor area, square metres."}
          - {name: plot_area, description: "Area of the plot, hectares."}
          - {name: bedrooms, description: "Number of bedrooms."}
          - {name: bathrooms, description: "Number of bathrooms."}
          - {name: year_built, description: "Calendar year of construction."}
          - {name: roof_year, description: "Calendar year the roof was last replaced, as declared at quote; null if original."}
          - {name: roof_type, description: "Roof construction (tile, slate, flat, thatch)."}
          - {name: has_alarm, description: "True if a burglar alarm is fitted."}
          - {name: has_leak_sensor, description: "True if a water leak sensor is fitted."}
          - {name: unoccupied_days, description: "Days per year the home is left empty, as declared at quote."}
          - {name: ph_gender, description: "Gender of the policyholder (M, F, X)."}
          - {name: site_elev, description: "Ground level at the property above sea level, metres."}
          - {name: flood_level, description: "Modelled 1-in-100-year flood level above sea level, from the vendor hazard file, feet."}
          - {name: river_dist, description: "Distance to the nearest river, km."}
          - {name: ncd_years_open, description: "No-claims discount entitlement when the term starts, years."}
          - {name: ncd_years_close, description: "No-claims discount entitlement when the term expires, years."}
          - {name: had_claim, description: "Target. 1 if at least one claim was reported during the term, else 0."}
      - name: claims
        description: One row per claim.
        columns:
          - {name: claim_id, description: "Claim identifier."}
          - {name: policy_id, description: "Policy the claim was made on."}
          - {name: reported_on, description: "Date the claim was first notified."}
          - {name: settled_on, description: "Date of final settlement; null while open."}
          - {name: peril, description: "Cause of loss given at notification (water, theft, storm, fire, other)."}
          - {name: settled_amt, description: "Amount paid at final settlement, EUR, zero or more."}

models:
  - name: stg_policy_terms
    description: Policy terms, renamed and typed.
  - name: stg_claims
    description: Claims, renamed and typed.
  - name: home_renewal_features
    description: Training table for the pricing model that predicts had_claim at the start of each term.
    columns:
      - name: term_id
        description: Policy term identifier.
        tests: [unique, not_null]
      - name: had_claim
        description: Target. 1 if at least one claim was reported during the term, else 0.
        tests: [not_null]
