version: 2

sources:
  - name: pas
    schema: raw_pas
    tables:
      - name: renewals
        description: UK private car telematics policies, one row per accepted renewal.
        columns:
          - {name: renewal_id, description: Identifier of the renewal}
          - {name: policy_no, description: "Policy number, unchanged across renewals"}
          - {name: quote_dt, description: "Date the renewal is priced and scored, 28 days before the new term starts"}
          - {name: first_inception_dt, description: Date the policy was first taken out}
          - {name: licence_dt, description: Date the policyholder gained a full licence}
          - {name: veh_reg_dt, description: Date the vehicle was first registered}
          - {name: veh_value, description: "Market value of the vehicle at quote, GBP"}
          - {name: veh_list_price, description: "List price of the vehicle when new, GBP"}
          - {name: veh_power, description: "Engine power, kW"}
          - {name: veh_mass, description: "Kerb weight, kg"}
          - {name: decl_distance, description: "Yearly driving distance declared by the customer, miles"}
          - {name: ncd_yrs, description: "No-claims discount held at quote, years"}
          - {name: xs_vol, description: "Voluntary excess, GBP"}
          - {name: xs_comp, description: "Compulsory excess, GBP"}
          - {name: pen_points, description: Penalty points on the licence at quote}
          - {name: n_drivers, description: "Number of insured drivers at quote, policyholder included"}
          - {name: overnight_loc, description: "Where the car is kept overnight (garage, drive, street)"}
          - {name: use_cls, description: "Class of use (social, commuting, business)"}
          - {name: ph_sex, description: Sex of the policyholder (M or F)}
          - {name: term_incurred, description: "Paid plus reserved cost of claims arising in the renewed term, GBP"}
          - {name: at_fault_claim, description: "Target; 1 if an at-fault claim occurred in the renewed 12-month term"}
      - name: trips
        description: One row per journey recorded by the telematics box.
        columns:
          - {name: policy_no, description: Policy number}
          - {name: trip_end, description: Time the journey ended and was uploaded}
          - {name: trip_dist, description: "Distance driven, km"}
          - {name: trip_secs, description: "Duration of the journey, seconds"}
          - {name: night_secs, description: "Time driven between 23:00 and 05:00, seconds"}
          - {name: speeding_dist, description: "Distance driven above the speed limit, km"}
          - {name: harsh_brakes, description: Number of harsh braking events}
      - name: claims
        description: One row per claim.
        columns:
          - {name: policy_no, description: Policy number}
          - {name: notified_dt, description: Date the claim was first reported to us}
          - {name: peril, description: "Type of claim as first reported (COLLISION, THEFT, FIRE, WINDSCREEN)"}

models:
  - name: stg_renewals
    description: Renewals with cleaned names and types.
  - name: stg_trip_summary
    description: Driving totals for the year before each quote.
  - name: renewal_features
    description: Inputs to the at-fault claim model used in renewal pricing.
    columns:
      - name: renewal_id
        description: Identifier of the renewal
        tests: [unique, not_null]
      - name: at_fault_claim
        description: Target; 1 if an at-fault claim occurred in the renewed 12-month term
