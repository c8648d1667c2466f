version: 2

sources:
  - name: pas
    description: Policy administration system, Irish private motor book.
    tables:
      - name: renewal_terms
        description: One row per twelve-month renewal term.
        columns:
          - {name: term_id, description: Identifier of the policy term.}
          - {name: policy_id, description: "Policy identifier, stable across renewals."}
          - {name: term_start, description: First day of cover of the term.}
          - {name: first_inception, description: Date the policy was first taken out.}
          - {name: licence_issued, description: Date the main driver's full licence was issued.}
          - {name: driver_title, description: "Salutation of the main driver (Mr, Mrs, Ms, Miss, Dr)."}
          - {name: penalty_points, description: Penalty points on the main driver's licence at term start.}
          - {name: named_drivers, description: Number of additional drivers at term start.}
          - {name: ncd_years, description: "No-claims discount entitlement at term start, years."}
          - {name: ncd_years_at_expiry, description: "No-claims discount entitlement when this term expires, years."}
          - {name: declared_km, description: "Yearly distance declared for the renewal, kilometres."}
          - {name: use_class, description: "Class of use at term start (social, commuting, business)."}
          - {name: overnight_parking, description: "Where the car is kept at term start (garage, driveway, street)."}
          - {name: compulsory_excess, description: "Excess imposed by the insurer, EUR."}
          - {name: voluntary_excess, description: "Additional excess chosen by the customer, EUR."}
          - {name: vehicle_value, description: "Market value of the car at term start, EUR."}
          - {name: first_registered, description: Date the car was first registered.}
          - {name: engine_kw, description: "Maximum engine power, kW."}
          - {name: kerb_weight, description: "Kerb weight of the car, kg."}
          - {name: odometer_km, description: "Odometer reading supplied for the renewal, kilometres."}
          - {name: had_fault_claim, description: "1 if an at-fault claim occurred during the term, else 0."}
      - name: claims
        columns:
          - {name: policy_id, description: Policy claimed on.}
          - {name: notified_on, description: Date the claim was first notified.}
          - {name: peril, description: "Cause given at notification (glass, theft, collision, other)."}
  - name: telematics
    tables:
      - name: driving_days
        description: One row per policy per day on which the car moved, loaded the same night.
        columns:
          - {name: policy_id, description: Policy the device is fitted under.}
          - {name: drive_date, description: Day of driving.}
          - {name: trip_count, description: Number of trips.}
          - {name: distance, description: "Distance driven, miles."}
          - {name: night_distance, description: "Distance driven between 23:00 and 05:00, miles."}
          - {name: drive_seconds, description: "Time driving, seconds."}
          - {name: speeding_seconds, description: "Time above the posted limit, seconds."}
          - {name: harsh_brakes, description: Number of harsh braking events.}

models:
  - name: stg_terms
    description: Renewal terms since 2019.
  - name: stg_telematics
    description: Driving totals for the 365 days before each term.
  - name: renewal_frequency_features
    description: Inputs to the at-fault claim model used for pricing, scored at term_start.
    columns:
      - name: term_id
        description: Identifier of the policy term.
        tests: [unique, not_null]
      - name: had_fault_claim
        description: Target. 1 if an at-fault claim occurred during the term.
