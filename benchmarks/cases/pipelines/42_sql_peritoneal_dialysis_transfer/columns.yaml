review_key: Identifier of a quarterly clinic review.
patient_key: Pseudonymous patient identifier.
review_date: Date of the review. The risk score is produced at its end, with that review's results available.
pd_start_date: Date peritoneal dialysis began.
diabetes_at_start: True if diabetes was diagnosed before dialysis began.
catheter_method: Insertion method of the first catheter (OPEN, LAPAROSCOPIC, PERCUTANEOUS).
ethnic_group: Self-reported ethnic group (WHITE, BLACK, ASIAN, MIXED, OTHER).
has_care_partner: True if a trained helper is available at home, as of the review.
home_storage_ok: True if the home has adequate clean storage for supplies, as of the review.
weight_kg: Drained body weight at the review, kg.
dry_weight_kg: Prescribed euvolaemic weight at the review, kg.
height_cm: Height, cm.
fill_volume_ml: Prescribed fill volume per exchange, mL.
systolic_bp: Systolic blood pressure, mmHg.
diastolic_bp: Diastolic blood pressure, mmHg.
peritoneal_ktv: Weekly peritoneal urea Kt/V, dimensionless.
renal_ktv: Weekly residual renal urea Kt/V, dimensionless.
urine_volume_24h: Volume of the 24-hour urine collection brought to the review, litres.
dialysate_creatinine: Dialysate creatinine at four hours of dwell, mg/dL.
serum_creatinine: Serum creatinine, mg/dL.
albumin: Serum albumin, g/L.
calcium: Total serum calcium, mg/dL.
phosphate: Serum phosphate, mg/dL.
session_date: Date an overnight cycler session ended; at most one session per day.
net_uf_ml: Net ultrafiltration for the day's therapy, mL.
alarm_count: Cycler alarms in the session.
drain_minutes: Mean drain time per cycle in the session, minutes.
delivered_dwell_min: Total dwell time delivered in the session, minutes.
prescribed_dwell_min: Total dwell time prescribed for the session, minutes.
dextrose_pct: Strongest dextrose concentration used in the session, percent (1.5, 2.5 or 4.25).
infection_type: Kind of dialysis-related infection (PERITONITIS, EXIT_SITE, TUNNEL).
diagnosed_date: Date the infection was diagnosed and recorded.
discharge_date: Discharge date of a hospital stay; one row per stay, refreshed daily.
hd_transfer_180d: Target. 1 if the patient moved permanently to haemodialysis in the 180 days after the review.
