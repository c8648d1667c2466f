icu_id: ICU stay identifier
hosp_in: Time of hospital admission
icu_in: Time of ICU admission
icu_out: Time the patient left the ICU
wt: Weight on ICU admission, kg
ht: Height, m
source: Where the patient came from (ED, WARD, THEATRE)
hx_diabetes: 1 if diabetes was recorded before this admission
hx_ckd: 1 if chronic kidney disease was recorded before this admission
hx_heart_failure: 1 if heart failure was recorded before this admission
contrast_vol: Iodinated contrast given in the 48 hours before ICU admission, mL
baseline_creat: Most recent outpatient serum creatinine before this admission, mg/dL
charted: Time of the observation row; one row per hour for the whole ICU stay
hr: Heart rate, beats/min
sbp: Systolic blood pressure, mmHg
dbp: Diastolic blood pressure, mmHg
spo2: Oxygen saturation, percent
fio2: Inspired oxygen, fraction (0.21-1.0)
temp: Core temperature, degrees C
norad_rate: Noradrenaline infusion rate, micrograms/min (0 if none)
urine: Urine passed in the past hour, mL
fluid_in: All fluid given in the past hour, mL
drain: Drain and gastric losses in the past hour, mL
released: Time the lab result was released; the file covers the whole ICU stay
creat: Serum creatinine, umol/L
urea: Serum urea, mmol/L
glucose: Blood glucose, mmol/L
na: Sodium, mmol/L
k: Potassium, mmol/L
cl: Chloride, mmol/L
hco3: Bicarbonate, mmol/L
lactate: Lactate, mmol/L
platelets: Platelet count, 10^9/L
aki_72h: Target; 1 if KDIGO stage 2 or 3 kidney injury develops between 24 and 72 hours after ICU admission
