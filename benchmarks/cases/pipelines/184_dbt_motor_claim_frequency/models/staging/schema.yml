version: 2

sources:
  - name: policy_admin
    tables:
      - name: renewal_terms
        description: One row per twelve-month UK private car renewal term.
        columns:
          - {name: term_id, description: Renewal term key.}
          - {name: policy_id, description: "Policy key, the same across terms."}
          - {name: vehicle_code, description: Make and model code of the car quoted.}
          - {name: quote_date, description: "Date the renewal is priced, about three weeks before the term starts."}
          - {name: first_inception_date, description: Start of the customer's first term with us.}
          - {name: licence_date, description: Date the main driver's full licence was issued.}
          - {name: driver_title, description: "Main driver's salutation (MR, MRS, MS, MISS, DR)."}
          - {name: ncd_years, description: "No-claims discount held at quote, in years."}
          - {name: penalty_points, description: Live licence points at quote.}
          - {name: declared_distance, description: "Distance the customer says they drive, in miles per year."}
          - {name: voluntary_excess, description: "Excess chosen by the customer at quote, in GBP."}
          - {name: compulsory_excess, description: "Excess imposed by underwriting at quote, in GBP."}
          - {name: overnight_parking, description: "GARAGE, DRIVE or STREET, as declared at quote."}
          - {name: vehicle_value, description: "Market value of the car at quote, in GBP."}
          - {name: first_registered, description: Date the car was first registered.}
          - {name: mid_term_changes, description: "Number of adjustments made over the life of this term, including changes of vehicle after a write-off; final at expiry."}
          - {name: claim_in_term, description: "1 if any claim arose in the renewed term, otherwise 0."}
      - name: vehicle_specs
        columns:
          - {name: vehicle_code, description: Make and model code.}
          - {name: engine_power, description: "Maximum power, in kW."}
          - {name: kerb_weight, description: "Unladen mass, in kg."}
  - name: claims
    tables:
      - name: notifications
        description: First notifications of loss; rows are never updated.
        columns:
          - {name: policy_id, description: Policy key.}
          - {name: notified_date, description: Date the claim was reported to us.}
          - {name: fault_at_fnol, description: True if our driver was judged at fault on notification.}
          - {name: initial_reserve, description: "Reserve set on notification, in GBP."}
  - name: telematics
    tables:
      - name: trips
        columns:
          - {name: policy_id, description: Policy key.}
          - {name: started_at, description: Local time the trip began.}
          - {name: uploaded_at, description: Time the finished trip reached the warehouse.}
          - {name: trip_distance, description: "Distance driven, in km."}
          - {name: trip_duration, description: "Driving time, in seconds."}
          - {name: time_over_limit, description: "Time above the posted speed limit, in seconds."}
          - {name: harsh_brakes, description: Number of harsh braking events.}

models:
  - name: stg_renewals
    description: Renewal terms with vehicle specifications attached.
    columns:
      - name: term_id
        tests: [unique, not_null]
