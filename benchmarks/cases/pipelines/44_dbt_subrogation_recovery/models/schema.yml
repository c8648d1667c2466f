version: 2
sources:
  - name: claims
    schema: raw_claims
    tables:
      - name: collision_claim
        description: One row per auto collision claim. Attributes are frozen at first notice of loss, apart from the outcome.
        columns:
          - {name: claim_id, description: "Claim identifier."}
          - {name: loss_date, description: "Date of the collision."}
          - {name: report_date, description: "Date of first notice of loss. Subrogation triage takes place 30 days later."}
          - {name: loss_state, description: "Two-letter state where the collision happened."}
          - {name: collision_type, description: "REAR_ENDED, INTERSECTION, SIDESWIPE, PARKED or OTHER."}
          - {name: impact_point_cd, description: "Point of impact on the insured vehicle: 1 front, 2 rear, 3 left, 4 right, 5 roof, 6 underside, 9 unknown."}
          - {name: other_impact_point_cd, description: "Point of impact on the other vehicle, same code list."}
          - {name: insured_fault_pct, description: "Initial assessment of the insured's share of fault, 0-100."}
          - {name: police_report_ind, description: "1 if police took a report, else 0."}
          - {name: other_cited_ind, description: "1 if the other driver was cited, else 0."}
          - {name: dashcam_ind, description: "1 if camera footage exists, else 0."}
          - {name: witness_cnt, description: "Number of independent witnesses."}
          - {name: vehicle_cnt, description: "Number of vehicles involved."}
          - {name: other_carrier_id, description: "Identifier of the other driver's insurer; null if uninsured or unknown."}
          - {name: other_pd_limit, description: "Other driver's property damage liability limit, USD."}
          - {name: other_driver_origin, description: "Other driver's country of birth, ISO two-letter code."}
          - {name: repair_estimate, description: "Initial repair estimate, USD."}
          - {name: vehicle_acv, description: "Pre-loss actual cash value of the insured vehicle, USD."}
          - {name: deductible, description: "Collision deductible, USD."}
          - {name: model_year, description: "Model year of the insured vehicle."}
          - {name: odometer, description: "Odometer at loss, miles."}
          - {name: recovered_ind, description: "Target. 1 if money was recovered from the other party within 18 months after triage, else 0."}
      - name: payment
        description: Outgoing claim payments.
        columns:
          - {name: payment_id, description: "Payment identifier."}
          - {name: claim_id, description: "Claim identifier."}
          - {name: issued_date, description: "Date the payment was issued."}
          - {name: cost_type, description: "REPAIR, TOTAL_LOSS, RENTAL, TOW or STORAGE."}
          - {name: amount_cents, description: "Amount paid, US cents."}
      - name: adverse_contact
        description: Attempts to contact the other party or their insurer.
        columns:
          - {name: claim_id, description: "Claim identifier."}
          - {name: contact_date, description: "Date of the attempt."}
          - {name: reached_ind, description: "1 if the attempt was answered, else 0."}
      - name: state_rule
        description: One row per state; unchanged over the modelling period.
        columns:
          - {name: state_cd, description: "Two-letter state."}
          - {name: fault_bar_pct, description: "Own-fault percentage, 0-100, at or above which recovery is barred."}
          - {name: limitation_period, description: "Statute of limitations for property damage, whole years from the loss."}
models:
  - name: fct_subrogation_features
    description: One row per claim as at triage.
    columns:
      - name: claim_id
        tests: [unique, not_null]
