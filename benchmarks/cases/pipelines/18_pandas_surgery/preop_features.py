"""Pre-operative features for the 30-day complication model. Scored the evening before surgery."""
import numpy as np
import pandas as pd

LB_TO_KG = 0.453592


def body_and_vitals(cases):
    out = pd.DataFrame(index=cases.index)
    kg = cases["weight"] * LB_TO_KG
    out["bmi"] = kg / (cases["height"] / 100) ** 2
    out["bsa"] = np.sqrt(cases["height"] * cases["weight"] / 3600)
    out["weight_loss_pct"] = 100 * (1 - cases["weight"] / cases["weight_6m"])
    out["mean_arterial_pressure"] = (cases["sbp"] + 2 * cases["dbp"]) / 3
    out["shock_index"] = cases["pulse"] / cases["sbp"]
    out["febrile"] = ((cases["temp"] - 32) * 5 / 9 >= 38).astype(int)
    return out


def labs(cases):
    out = pd.DataFrame(index=cases.index)
    out["anion_gap"] = cases["sodium"] - cases["chloride"] - cases["bicarb"]
    out["nlr"] = cases["neutrophils"] / cases["lymphocytes"].clip(lower=0.1)
    out["low_albumin"] = (cases["albumin"] / 10 < 3.5).astype(int)
    out["creatinine_rise"] = cases["creat_preop"] - cases["creat_baseline"]
    return out


def history(cases):
    out = pd.DataFrame(index=cases.index)
    out["pack_years"] = cases["cigs_per_day"] / 20 * cases["years_smoked"]
    out["high_asa"] = cases["asa_class"].ge(3).astype(int)
    out["support_need"] = cases["lives_alone"] + cases["race"].ne("White").astype(int)
    out["days_waiting"] = (cases["scheduled_date"] - cases["listed_date"]).dt.days
    return out


def procedure(cases):
    out = pd.DataFrame(index=cases.index)
    out["booked_hours"] = cases["booked_time"] / 60
    out["open_approach"] = cases["planned_approach"].eq("open").astype(int)
    out["surgeon_experience"] = cases.sort_values("scheduled_date").groupby("surgeon_id").cumcount()
    out["procedure_complexity"] = cases.groupby("cpt_code")["complication_30d"].transform("mean")
    return out


def build_features(cases):
    return pd.concat([body_and_vitals(cases), labs(cases), history(cases), procedure(cases)], axis=1)


if __name__ == "__main__":
    cases = pd.read_csv("cases.csv", parse_dates=["scheduled_date", "listed_date"])
    build_features(cases).join(cases["complication_30d"]).to_parquet("preop.parquet")
