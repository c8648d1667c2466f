EncounterID: Identifier of the inpatient stay.
PatientID: Enterprise patient identifier.
AdmitDTS: Date and time of admission.
DischargeDTS: Date and time of discharge.
AdmitType: Admission type (EMER emergency, URG urgent, ELEC elective).
IcuHours: Hours spent in intensive care during the stay.
DispositionCode: Discharge status code on the discharge order (1 home, 2 other hospital, 3 skilled nursing, 6 home health, 7 left against advice, 20 died, 50 hospice).
CharlsonIndex: Charlson comorbidity index (not age-adjusted) from the problem list at admission, in points.
AdmitMedCount: Number of home medicines reconciled at admission.
DischargeMedCount: Number of medicines on the discharge list.
AdmitWeightKg: Weight at admission, kilograms.
DischargeWeight: Last bed-scale weight before discharge, pounds.
HeightCm: Height, centimetres.
LastHeartRate: Last heart rate charted before discharge, beats per minute.
LastSystolic: Last systolic blood pressure charted before discharge, mmHg.
LastDiastolic: Last diastolic blood pressure charted before discharge, mmHg.
LivesAlone: 1 if the nursing intake records that the patient lives alone, else 0.
HasPrimaryCare: 1 if a primary care provider was on file at admission, else 0.
RaceCode: Self-reported race (W White, B Black, A Asian, N Native American, O other).
ResultDTS: Date and time the lab panel was released to the chart.
Hemoglobin: Hemoglobin, g/dL.
Sodium: Serum sodium, mmol/L.
Chloride: Serum chloride, mmol/L.
Bicarbonate: Serum bicarbonate, mmol/L.
Creatinine: Serum creatinine, mg/dL.
BUN: Blood urea nitrogen, mg/dL.
EdArrivalDTS: Date and time of arrival at the emergency department.
Readmit30: 1 if the patient had an unplanned readmission within 30 days of discharge, else 0.
