stay_id: ICU stay identifier.
hour_end: End of the hour the row covers. Every hour of the stay has exactly one row.
icu_in: Date and time of ICU admission.
aki_next_48h: 1 if KDIGO stage 2 or 3 acute kidney injury begins in the 48 hours after hour_end, else 0.
weight: Weight on ICU admission, kg.
height: Height on ICU admission, cm.
creat: Serum creatinine reported during the hour, umol/L; empty if none.
creat_baseline: Most recent outpatient serum creatinine before admission, mg/dL.
urea: Serum urea reported during the hour, mmol/L; empty if none (usually measured once or twice a day).
urine_out: Urine output during the hour, mL.
drain_out: Drain output during the hour, mL.
fluid_in: Intravenous and enteral fluid given during the hour, mL.
sbp: Median systolic arterial pressure in the hour, mmHg.
dbp: Median diastolic arterial pressure in the hour, mmHg.
cvp: Median central venous pressure in the hour, mmHg.
hr: Median heart rate in the hour, beats per minute.
temp: Core temperature in the hour, degrees Celsius.
norepi_rate: Norepinephrine infusion rate, mg per hour; 0 when not running.
na: Serum sodium reported during the hour, mmol/L; empty if none.
cl: Serum chloride reported during the hour, mmol/L; empty if none.
hco3: Serum bicarbonate reported during the hour, mmol/L; empty if none.
k: Serum potassium reported during the hour, mmol/L; empty if none.
lactate: Blood lactate reported during the hour, mmol/L; empty if none.
nephrotoxin_doses: Number of doses of nephrotoxic drugs given during the hour.
contrast_given: 1 if iodinated contrast was given during the hour, else 0.
hx_diabetes: 1 if diabetes was documented before admission, else 0.
hx_chf: 1 if heart failure was documented before admission, else 0.
hx_htn: 1 if hypertension was documented before admission, else 0.
admit_service: Admitting service (MED, SURG, CTS cardiothoracic surgery, NEURO).
sofa_admit: SOFA organ failure score recorded on arrival in the ICU, 0 to 24.
