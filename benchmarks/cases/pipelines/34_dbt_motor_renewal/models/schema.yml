version: 2
sources:
- name: policy_admin
  schema: policy_admin
  tables:
  - name: renewal_terms
    description: One row per annual renewal term, with rating details as they stood on the quote date.
    columns:
    - name: term_id
      description: Identifier of the annual policy term.
    - name: policy_id
      description: Policy number, constant across renewals.
    - name: quote_date
      description: Date the renewal is priced, about three weeks before the term starts.
    - name: term_start_date
      description: First day of cover of the term being quoted.
    - name: first_inception_date
      description: Date the policy was first taken out.
    - name: ncd_years
      description: Years of no-claims discount at the quote date.
    - name: penalty_points
      description: Licence penalty points declared at the quote date.
    - name: named_drivers
      description: Number of drivers on the policy besides the proposer.
    - name: declared_mileage
      description: Distance the proposer expects to drive, miles per year.
    - name: voluntary_excess
      description: Voluntary excess, GBP.
    - name: compulsory_excess
      description: Compulsory excess, GBP.
    - name: overnight_parking
      description: Where the vehicle is kept overnight (garage, drive, street).
    - name: use_class
      description: Class of use (social, commuting, business).
    - name: proposer_gender
      description: Gender of the proposer (M, F, X).
    - name: occupation_code
      description: Three-digit code of the proposer's occupation in the industry code list.
    - name: vehicle_registered_date
      description: Date the vehicle was first registered.
    - name: vehicle_value
      description: Market value of the vehicle at the quote date, GBP.
    - name: list_price
      description: Price of the vehicle when new, GBP.
    - name: engine_kw
      description: Maximum engine power, kW.
    - name: kerb_weight_kg
      description: Kerb weight, kg.
    - name: vehicle_model_code
      description: Code of the make, model and trim.
    - name: had_fault_claim
      description: 1 if an at-fault claim occurred during the term, else 0.
  - name: claims
    description: One row per claim, all years to date.
    columns:
    - name: claim_id
      description: Claim reference.
    - name: policy_id
      description: Policy number, constant across renewals.
    - name: loss_date
      description: Date of the incident.
    - name: notified_date
      description: Date the claim was reported.
    - name: peril
      description: Peril recorded at notification (COLLISION, THEFT, FIRE, GLASS).
    - name: initial_reserve
      description: Reserve set at notification, GBP.
    - name: settled_date
      description: Date the claim was settled; null while open.
    - name: settled_amount
      description: Amount paid on settlement, GBP.
- name: telematics
  schema: telematics
  tables:
  - name: trips
    description: One row per recorded journey.
    columns:
    - name: trip_id
      description: Journey identifier.
    - name: policy_id
      description: Policy number, constant across renewals.
    - name: started_at
      description: Local time the journey began.
    - name: uploaded_at
      description: Time the completed journey reached the warehouse.
    - name: distance_km
      description: Journey length, km.
    - name: motorway_km
      description: Part of the journey driven on motorways, km.
    - name: duration_s
      description: Journey time, seconds.
    - name: speeding_s
      description: Time spent above the speed limit, seconds.
    - name: harsh_brakes
      description: Number of harsh braking events on the journey.
models:
- name: fct_renewal_features
  description: Inputs to the at-fault claim model, scored on the quote date.
  columns:
  - name: term_id
    tests:
    - unique
    - not_null
