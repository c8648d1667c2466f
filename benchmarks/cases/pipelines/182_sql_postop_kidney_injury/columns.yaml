case_id: Surgical case key
patient_id: Patient key
aki_7d: KDIGO stage 1 or worse acute kidney injury within 7 days after surgery (0/1)
age_years: Age on the day of surgery (years)
admit_ts: Hospital admission time
discharge_ts: Hospital discharge time
anesthesia_start_ts: Start of anesthesia care
anesthesia_end_ts: Hand-over to recovery; the time of scoring
preop_weight: Weight at the pre-anesthesia assessment (lb)
preop_height: Height at the pre-anesthesia assessment (cm)
asa_class: ASA physical status assigned before surgery, 1 to 5
hx_diabetes: Diabetes on the problem list at admission (boolean)
hx_heart_failure: Heart failure on the problem list at admission (boolean)
hx_hypertension: Hypertension on the problem list at admission (boolean)
case_priority: ELECTIVE, URGENT or EMERGENT, as booked
resulted_ts: Time the lab panel was released to the chart
creatinine: Serum creatinine (umol/L)
hemoglobin: Hemoglobin (g/L)
albumin: Serum albumin (g/L)
measured_ts: Time of the monitor reading, one per minute
sbp: Systolic arterial pressure (mmHg)
dbp: Diastolic arterial pressure (mmHg)
heart_rate: Heart rate (beats/min)
core_temp: Esophageal temperature (degrees C)
crystalloid_volume: Crystalloid infused during the case (mL)
rbc_units: Number of red cell bags transfused during the case, about 300 mL each
urine_output: Urine collected during the case (mL)
blood_loss: Estimated blood loss during the case (mL)
norepi_total: Norepinephrine given during the case (mg)
contrast_volume: Iodinated contrast given during the case (mL)
gentamicin_dose: Gentamicin given during the case (mg)
