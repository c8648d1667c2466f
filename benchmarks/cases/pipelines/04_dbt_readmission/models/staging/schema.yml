version: 2
sources:
  - name: ehr
    schema: ehr_raw
    tables:
      - name: encounters
        columns:
          - name: encounter_id
            description: Hospital stay identifier
            tests: [unique, not_null]
          - name: patient_id
            description: Patient identifier
          - name: admit_ts
            description: Timestamp of admission
          - name: discharge_ts
            description: Timestamp of discharge, when the prediction is made
          - name: age
            description: Age at admission, in years
          - name: ethnic_group
            description: Patient's self-reported ethnicity
          - name: height
            description: Height, in cm
          - name: admit_wt
            description: Body weight at admission, in kg
          - name: discharge_wt
            description: Body weight on the ward scale at discharge, in pounds
          - name: sbp
            description: Systolic blood pressure at discharge, in mmHg
          - name: dbp
            description: Diastolic blood pressure at discharge, in mmHg
          - name: pulse
            description: Heart rate at discharge, in beats per minute
          - name: med_count
            description: Number of medicines prescribed at discharge
          - name: ward_code
            description: Code of the discharging ward
          - name: readmitted_30d
            description: Whether the patient was readmitted within 30 days (1 or 0); the target
      - name: chemistry
        description: One row per panel resulted during the stay.
        columns:
          - name: encounter_id
            description: Hospital stay identifier
          - name: sodium
            description: Serum sodium, in mmol/L
          - name: chloride
            description: Serum chloride, in mmol/L
          - name: bicarbonate
            description: Serum bicarbonate, in mmol/L
          - name: creatinine
            description: Serum creatinine, in mg/dL
