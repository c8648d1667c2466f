stay_id: ICU stay identifier; the cohort is stays of at least 24 hours with no stage 2-3 injury by hour 24.
aki_next_48h: 1 if KDIGO stage 2 or 3 injury developed between hours 24 and 72 after ICU admission, else 0.
hospital_in: Date and time of hospital admission.
icu_in: Date and time of ICU admission.
icu_out: Date and time of ICU discharge.
admit_source: Where the patient came from (emergency, ward, theatre, transfer).
weight: Weight on ICU admission, kg.
height: Height, cm.
diabetes: 1 if diabetes was known before admission, else 0.
heart_failure: 1 if heart failure was known before admission, else 0.
cirrhosis: 1 if cirrhosis was known before admission, else 0.
baseline_creatinine: Latest community serum creatinine before admission, µmol/L.
nephrotoxic_doses: Number of nephrotoxic drug doses given in the first 24 hours in ICU.
charted_at: Date and time the vital signs were charted.
sbp: Systolic blood pressure, mmHg.
dbp: Diastolic blood pressure, mmHg.
heart_rate: Heart rate, beats/min.
temperature: Core body temperature, degrees Celsius.
spo2: Oxygen saturation by pulse oximetry, percent.
reported_at: Date and time the lab result was released; the extract covers the whole ICU stay.
creatinine: Serum creatinine, mg/dL.
bun: Blood urea nitrogen, mg/dL.
potassium: Serum potassium, mmol/L.
bicarbonate: Serum bicarbonate, mmol/L.
lactate: Blood lactate, mmol/L.
platelets: Platelet count, 10^9/L.
recorded_at: Date and time of the fluid chart entry.
intake_ml: Fluid given since the previous entry, mL.
urine_ml: Urine passed since the previous entry, mL.
drain_ml: Drain and other losses since the previous entry, mL.
