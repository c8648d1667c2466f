version: 2
sources:
  - name: dialysis
    schema: raw
    tables:
      - name: sessions
        columns:
          - name: session_id
            description: "Treatment key; risk is scored at the end of each treatment"
          - name: patient_id
            description: "Patient key"
          - name: session_date
            description: "Date of treatment"
          - name: pre_weight
            description: "Weight before treatment, kg"
          - name: post_weight
            description: "Weight after treatment, kg"
          - name: run_time
            description: "Delivered treatment time, minutes"
          - name: rx_time
            description: "Prescribed treatment time, hours"
          - name: uf_volume
            description: "Fluid removed, mL"
          - name: blood_flow
            description: "Mean blood pump rate, mL/min"
          - name: pre_sbp
            description: "Systolic pressure before treatment, mmHg"
          - name: pre_dbp
            description: "Diastolic pressure before treatment, mmHg"
          - name: nadir_sbp
            description: "Lowest systolic pressure during treatment, mmHg"
          - name: pre_bun
            description: "Blood urea nitrogen before treatment, mg/dL"
          - name: post_bun
            description: "Blood urea nitrogen after treatment, mg/dL"
          - name: albumin
            description: "Latest serum albumin available at treatment, g/dL"
          - name: calcium
            description: "Latest serum calcium available at treatment, mg/dL"
          - name: admitted_30d
            description: "1 if admitted to hospital in the 30 days after treatment, else 0"
      - name: patients
        columns:
          - name: patient_id
            description: "Patient key"
          - name: first_dialysis_date
            description: "Date of first ever dialysis"
          - name: height
            description: "Height at intake, cm"
          - name: race_cd
            description: "Self-reported race code"
