case_id: Identifier of the operation
admitted_at: Time of hospital admission
incision_at: Time of first incision
theatre_out: Time the patient left theatre; the moment of prediction
reported_at: Time a creatinine result was reported; the file covers admission to hospital discharge
creatinine: Serum creatinine from the hospital laboratory, umol/L
gp_creatinine: Last community creatinine before admission, from the referral letter, mg/dL
urine_acr: Urine albumin to creatinine ratio at pre-assessment, mg/mmol
on_nsaid: 1 if taking an NSAID before surgery
on_acei_arb: 1 if taking an ACE inhibitor or ARB before surgery
on_aminoglycoside: 1 if given an aminoglycoside before surgery
contrast_volume: Iodinated contrast given in the 72 hours before surgery, mL
weight: Body weight before surgery, kg
height: Height, cm
asa_grade: ASA physical status grade, 1 to 5
hba1c: HbA1c at pre-assessment, mmol/mol
lvef: Left ventricular ejection fraction before surgery, percent
urgency: Booking category (immediate, urgent, expedited, elective)
anaesthesia_time: Duration of anaesthesia in theatre, minutes
time_map_below_65: Time in theatre with mean arterial pressure under 65 mmHg, minutes
map_baseline: Mean arterial pressure before induction, mmHg
map_lowest: Lowest mean arterial pressure in theatre, mmHg
urine_out: Urine output in theatre, mL
crystalloid: Crystalloid infused in theatre, litres
blood_given: Blood products transfused in theatre, mL
blood_loss: Estimated blood loss in theatre, mL
noradrenaline: Total noradrenaline given in theatre, mg
hb_preop: Haemoglobin before surgery, g/L
hb_closure: Point-of-care haemoglobin at skin closure, g/L
lactate_closure: Point-of-care lactate at skin closure, mmol/L
temp_lowest: Lowest core temperature in theatre, degrees Celsius
icu_nights: Nights spent in intensive care following the operation
aki_7d: Target; 1 if KDIGO acute kidney injury developed within 7 days after surgery
