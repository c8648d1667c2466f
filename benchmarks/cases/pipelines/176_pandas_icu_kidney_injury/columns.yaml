icu_stay_id: ICU stay identifier
hospital_admit_time: Time of hospital admission
icu_admit_time: Time of ICU admission; the model is scored 24 hours later
admit_diagnosis: Diagnosis group assigned at ICU admission
weight: Admission weight, kg
height: Height, cm
sbp: Median systolic pressure in the first 24 h, mmHg
dbp: Median diastolic pressure in the first 24 h, mmHg
cvp: Median central venous pressure in the first 24 h, mmHg
hr: Median heart rate in the first 24 h, beats/min
temp_max: Highest temperature in the first 24 h, degrees C
norepi_rate: Highest norepinephrine infusion rate in the first 24 h, mg/h
urine_24h: Urine output in the first 24 h, mL
drain_24h: Drain output in the first 24 h, mL
fluids_in_24h: Total fluid given in the first 24 h, litres
sodium: Admission sodium, mmol/L
chloride: Admission chloride, mmol/L
bicarbonate: Admission bicarbonate, mmol/L
glucose: Admission glucose, mg/dL
bun: Admission blood urea nitrogen, mg/dL
creatinine_admit: Admission creatinine, mg/dL
creatinine_baseline: Most recent outpatient creatinine before admission, mg/dL
lactate_0h: Lactate at ICU admission, mmol/L
lactate_6h: Lactate six hours after ICU admission, mmol/L
pao2: Arterial oxygen tension on the admission gas, mmHg
fio2: Inspired oxygen at the admission gas, percent (21-100)
vancomycin: 1 if given in the first 24 h
aminoglycoside: 1 if given in the first 24 h
iv_contrast: 1 if given in the first 24 h
vent_hours: Time on invasive ventilation in the first 24 h, hours
icu_los: Length of the ICU stay from admission to discharge, days
result_time: Time a creatinine result was reported; the table covers the whole hospital stay
creatinine_value: Serum creatinine result, mg/dL
aki_next_48h: 1 if KDIGO stage 2 or 3 injury begins between 24 and 72 hours after ICU admission
