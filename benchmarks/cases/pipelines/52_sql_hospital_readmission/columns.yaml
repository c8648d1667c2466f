EncounterKey: Surrogate key of the inpatient stay.
PatientKey: Surrogate key of the patient.
AdmitDTS: Date and time of admission.
DischargeDTS: Date and time of discharge.
Readmit30FLG: 1 if the patient had an unplanned admission within 30 days after this discharge, else 0.
AdmitTypeCD: Admission type code (1 emergency, 2 urgent, 3 elective).
IcuHours: Hours spent in intensive care during the stay.
DispositionCD: Disposition code on the discharge order (1 home, 3 skilled nursing, 6 home health, 7 against medical advice, 20 expired).
WorkingDRG: Three-digit MS-DRG code assigned during the stay, for example 291 heart failure, 871 sepsis.
ProcedureCNT: Number of procedures performed during the stay.
DischargeUnitCD: Code of the nursing unit that discharged the patient.
CharlsonNBR: Charlson comorbidity index from the problem list at admission (diagnoses only), points.
AdmitWeight: Body weight at admission, pounds.
DischargeWeight: Last body weight recorded before discharge, pounds.
AdmitHeight: Height at admission, centimetres.
LastSBP: Last systolic blood pressure before discharge, mmHg.
LastDBP: Last diastolic blood pressure before discharge, mmHg.
DischargeMedCNT: Number of medications on the discharge order.
HomeMedCNT: Number of medications the patient was taking on admission.
LivesAloneFLG: 1 if the admission screening says the patient lives alone.
HasTransportFLG: 1 if the admission screening says the patient has reliable transport.
RaceCD: Self-reported race code (1002-5 American Indian or Alaska Native, 2028-9 Asian, 2054-5 Black, 2106-3 White).
ResultDTS: Date and time the lab panel was released to the chart.
Sodium: Serum sodium, mmol/L.
Hemoglobin: Hemoglobin, g/dL.
BUN: Blood urea nitrogen, mg/dL.
Creatinine: Serum creatinine, mg/dL.
ArrivalDTS: Date and time of arrival at the emergency department. The table holds all visits up to the last warehouse load.
ApptDate: Date of the outpatient appointment.
ApptStatusCD: Appointment outcome, set on the day (KEPT, NOSHOW, CANCELLED).
