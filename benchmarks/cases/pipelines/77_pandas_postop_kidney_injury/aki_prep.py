# Post-operative AKI after non-cardiac surgery.
# The prediction is made when the patient leaves theatre (surgery_end).
import numpy as np
import pandas as pd

cases = pd.read_csv("extract/cases.csv", parse_dates=["admit_time", "surgery_start", "surgery_end", "discharge_time"])
labs = pd.read_csv("extract/creatinine.csv", parse_dates=["result_time"])

labs = labs.merge(cases[["case_id", "surgery_start"]], on="case_id").sort_values("result_time")
preop = labs[labs.result_time < labs.surgery_start]

cases["baseline_creat"] = cases.case_id.map(preop.groupby("case_id").creatinine.last())
cases["n_preop_creat"] = cases.case_id.map(preop.groupby("case_id").size()).fillna(0)
cases["peak_creat"] = cases.case_id.map(labs.groupby("case_id").creatinine.max())

op_hours = (cases.surgery_end - cases.surgery_start).dt.total_seconds() / 3600

cases = cases.assign(
    bmi=lambda d: d.weight / (d.height / 100) ** 2,
    bsa=lambda d: np.sqrt(d.height * d.weight / 3600),
    high_asa=lambda d: (d.asa_class >= 3).astype(int),
    emergency=lambda d: (d.urgency == "emergency").astype(int),
    comorbidity_count=lambda d: d[["diabetes", "hypertension", "heart_failure"]].sum(axis=1),
    preop_map=lambda d: (d.sbp + 2 * d.dbp) / 3,
    pulse_pressure=lambda d: d.sbp - d.dbp,
    shock_index=lambda d: d.heart_rate / d.sbp,
)

# chemistry
cases["anion_gap"] = cases.sodium - cases.chloride - cases.bicarbonate
cases["bun_creat_ratio"] = cases.bun / (cases.baseline_creat / 88.4)
cases["calc_osmolality"] = 2 * cases.sodium + cases.glucose / 18 + cases.bun / 2.8
cases["corrected_calcium"] = cases.calcium + 0.8 * (4.0 - cases.albumin)
cases["low_albumin"] = (cases.albumin < 35).astype(int)
cases["nlr"] = cases.neutrophils / cases.lymphocytes.clip(lower=0.1)

# theatre
cases["duration_h"] = op_hours
cases["hypotension_share"] = cases.map_below_65 / (op_hours * 60)
cases["map_drop"] = 1 - cases.lowest_map / cases.preop_map
cases["urine_ml_kg_h"] = cases.urine_out / cases.weight / op_hours
cases["blood_loss_per_kg"] = cases.blood_loss / cases.weight
cases["fluid_balance"] = cases.crystalloid + cases.blood_given - cases.urine_out - cases.blood_loss
cases["norepi_rate"] = cases.norepinephrine * 1000 / cases.weight / (op_hours * 60)
cases["transfused"] = (cases.blood_given > 0).astype(int)

# admission
cases["preop_wait_h"] = (cases.surgery_start - cases.admit_time) / pd.Timedelta(hours=1)
cases["inpatient_days"] = (cases.discharge_time - cases.admit_time).dt.days
cases["renal_flag"] = np.where((cases.known_ckd == 1) | (cases.aki_7d == 1), 1, 0)

FEATURES = [
    "baseline_creat", "n_preop_creat", "peak_creat", "bmi", "bsa", "high_asa", "emergency",
    "comorbidity_count", "preop_map", "pulse_pressure", "shock_index", "anion_gap",
    "bun_creat_ratio", "calc_osmolality", "corrected_calcium", "low_albumin", "nlr",
    "duration_h", "hypotension_share", "map_drop", "urine_ml_kg_h", "blood_loss_per_kg",
    "fluid_balance", "norepi_rate", "transfused", "preop_wait_h", "inpatient_days", "renal_flag",
]

cases.set_index("case_id")[FEATURES + ["aki_7d"]].to_csv("extract/aki_model_table.csv")
print(f"{len(cases)} cases written")
