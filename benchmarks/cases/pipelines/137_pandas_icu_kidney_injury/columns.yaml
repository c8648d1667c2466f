icu_id: ICU stay identifier; every stay in the extract lasted at least 24 hours.
weight: Body weight on ICU admission, kg.
height: Height, m.
baseline_creat: Most recent outpatient serum creatinine before this hospital admission, mg/dL.
hx_diabetes: 1 if diabetes was diagnosed before this admission, else 0.
hx_heart_failure: 1 if heart failure was diagnosed before this admission, else 0.
hx_ckd: 1 if chronic kidney disease was diagnosed before this admission, else 0.
contrast_volume: Iodinated contrast given in the 48 hours before ICU admission, mL.
pre_icu_hours: Hours in hospital before ICU admission.
nephrotoxin_doses: Number of doses of nephrotoxic drugs given in the first 24 ICU hours.
icu_los: Time from ICU admission to ICU discharge, days.
chart_hour: Hour of the ICU stay that the chart row closes (1 is the first hour); one complete row per hour.
sys_bp: Systolic blood pressure, mmHg.
dia_bp: Diastolic blood pressure, mmHg.
pulse: Heart rate, beats per minute.
core_temp: Core temperature, degrees Celsius.
urine_out: Urine output in the hour, mL.
other_out: Drain and gastric losses in the hour, mL.
fluid_in: All fluid intake in the hour, mL.
norepi_rate: Noradrenaline infusion rate, micrograms per minute; 0 if not running.
ventilated: 1 if invasively ventilated in the hour, else 0.
result_hour: Hours from ICU admission until the laboratory result was released; results run to ICU discharge.
creat: Serum creatinine, micromol/L.
urea: Serum urea, mmol/L.
potassium: Serum potassium, mmol/L.
hco3: Serum bicarbonate, mmol/L.
lactate: Arterial lactate, mmol/L.
ph: Arterial blood pH.
platelets: Platelet count, 10^9 per litre.
aki_stage2: Target. 1 if KDIGO stage 2 or 3 acute kidney injury first occurs between ICU hours 24 and 96, else 0.
