version: 2

sources:
  - name: ehr
    tables:
      - name: stays
        description: "One row per inpatient stay."
        columns:
          - name: stay_id
            description: "Stay key."
          - name: patient_id
            description: "Pseudonymous patient key."
          - name: admitted_at
            description: "Time of admission."
          - name: discharged_at
            description: "Time of discharge, when the risk score is produced."
          - name: admission_type
            description: "EMERGENCY, ELECTIVE or TRANSFER."
          - name: icu_hours
            description: "Hours in intensive care during the stay."
          - name: weight
            description: "Weight on admission, kg."
          - name: height
            description: "Height, cm."
          - name: systolic_bp
            description: "Last systolic pressure before discharge, mmHg."
          - name: diastolic_bp
            description: "Last diastolic pressure before discharge, mmHg."
          - name: heart_rate
            description: "Last heart rate before discharge, beats per minute."
          - name: creatinine_admit
            description: "First serum creatinine of the stay, mg/dL."
          - name: creatinine_discharge
            description: "Last serum creatinine of the stay, mg/dL."
          - name: sodium
            description: "Last serum sodium of the stay, mmol/L."
          - name: glucose
            description: "Last serum glucose of the stay, mg/dL."
          - name: bun
            description: "Last blood urea nitrogen of the stay, mg/dL."
          - name: haemoglobin
            description: "Last haemoglobin of the stay, g/dL."
          - name: meds_on_admission
            description: "Number of regular medicines on admission."
          - name: meds_on_discharge
            description: "Number of medicines on the discharge list."
          - name: drg
            description: "Working diagnosis-related group number at discharge, e.g. 291 heart failure, 470 joint replacement."
          - name: charlson_index
            description: "Charlson comorbidity score from conditions known by discharge."
          - name: lives_alone
            description: "Patient reported living alone on admission."
          - name: followup_booked
            description: "A follow-up appointment had been booked before discharge."
          - name: religion
            description: "Religion stated at registration, NONE if none."
          - name: readmitted_30d
            description: "1 if there is an unplanned admission within 30 days after discharge. Prediction target."
      - name: ed_visits
        description: "All emergency department visits up to the latest load."
        columns:
          - name: patient_id
            description: "Pseudonymous patient key."
          - name: arrived_at
            description: "Time of arrival in the emergency department."
          - name: by_ambulance
            description: "Patient arrived by ambulance."

models:
  - name: readmission_features
    description: "Training table for the 30-day readmission model, scored at discharge."
    columns:
      - name: stay_id
        tests: [unique, not_null]
