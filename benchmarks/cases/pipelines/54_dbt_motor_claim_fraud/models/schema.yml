version: 2

sources:
  - name: claims_core
    tables:
      - name: claim
        description: "One row per motor claim."
        columns:
          - name: claim_id
            description: "Claim identifier."
          - name: policy_id
            description: "Identifier of the policy term the claim is made on."
          - name: customer_id
            description: "Policyholder identifier."
          - name: repairer_id
            description: "Identifier of the garage nominated at first notification."
          - name: loss_ts
            description: "Date and time of the incident."
          - name: fnol_ts
            description: "Date and time of first notification of loss."
          - name: cause_cd
            description: "Cause code given at first notification (10 collision, 20 glass, 30 theft, 40 fire, 50 weather)."
          - name: fnol_estimate
            description: "Damage estimate given at first notification, EUR."
          - name: odometer_at_loss
            description: "Odometer reading given at first notification, km."
          - name: police_ref
            description: "Police report reference given at first notification; null if none."
          - name: witness_cnt
            description: "Number of independent witnesses named at first notification."
          - name: injured_cnt
            description: "Number of occupants of the insured vehicle reported injured at first notification."
          - name: occupant_cnt
            description: "Number of occupants of the insured vehicle, as given at first notification."
          - name: closed_ts
            description: "Date and time the claim was closed; null while open."
          - name: settled_amt
            description: "Total paid on the claim, fixed at closure, EUR."
          - name: fraud_confirmed
            description: "1 if investigation later confirmed the claim as fraudulent, else 0."
      - name: policy
        description: "One row per policy term, as it stood at the start of the term."
        columns:
          - name: policy_id
            description: "Policy term identifier."
          - name: inception_dt
            description: "First day of the term."
          - name: expiry_dt
            description: "Scheduled last day of the term."
          - name: cover_cd
            description: "Level of cover (COMP, TPFT, TPO)."
          - name: annual_premium
            description: "Annual premium, EUR."
          - name: excess_amt
            description: "Policy excess per claim, EUR."
          - name: vehicle_value
            description: "Market value of the vehicle, EUR."
          - name: first_reg_dt
            description: "Date the vehicle was first registered."
          - name: odometer_at_inception
            description: "Odometer reading at the start of the term, km."
          - name: declared_annual_distance
            description: "Distance the policyholder expects to drive, miles per year."
          - name: ncd_years
            description: "Years of no-claims discount."
          - name: licence_ctry
            description: "ISO code of the country that issued the driving licence."
          - name: ph_cob
            description: "ISO code of the policyholder's country of birth."
      - name: endorsement
        description: "One row per mid-term policy change."
        columns:
          - name: policy_id
            description: "Policy term identifier."
          - name: changed_ts
            description: "Date and time the change was recorded."
          - name: change_type
            description: "Kind of change (COVER_UP, COVER_DOWN, ADDRESS, DRIVER)."

models:
  - name: fct_fnol_features
    description: "One row per claim. Inputs to the fraud triage model, which scores each claim at first notification of loss."
