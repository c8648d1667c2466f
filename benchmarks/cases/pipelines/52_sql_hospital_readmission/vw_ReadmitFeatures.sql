/* SQL Server 2019
   30-day readmission model, adult medicine.
   Runs at the moment of discharge; the score ranks patients for the transitional care programme. */
CREATE OR ALTER VIEW ml.vw_ReadmitFeatures
AS
SELECT
     e.EncounterKey
    -- index stay
    ,LosDays            = DATEDIFF(MINUTE, e.AdmitDTS, e.DischargeDTS) / 1440.0
    ,IsEmergent         = IIF(e.AdmitTypeCD = 1, 1, 0)
    ,IcuShareOfStay     = e.IcuHours / NULLIF(DATEDIFF(MINUTE, e.AdmitDTS, e.DischargeDTS) / 60.0, 0)
    ,WeekendDischarge   = IIF(DATENAME(WEEKDAY, e.DischargeDTS) IN ('Saturday', 'Sunday'), 1, 0)
    ,LeftAgainstAdvice  = IIF(e.DispositionCD = 7, 1, 0)
    ,ToSkilledNursing   = IIF(e.DispositionCD = 3, 1, 0)
    ,CaseIntensity      = e.WorkingDRG * (1 + e.ProcedureCNT)
    ,UnitBaseline       = AVG(CAST(e.Readmit30FLG AS FLOAT)) OVER (PARTITION BY e.DischargeUnitCD)
    -- condition
    ,CharlsonCapped     = IIF(e.CharlsonNBR > 8, 8, e.CharlsonNBR)
    ,Bmi                = e.AdmitWeight / NULLIF(SQUARE(e.AdmitHeight / 100.0), 0)
    ,WeightChangePct    = 100.0 * (e.DischargeWeight - e.AdmitWeight) / NULLIF(e.AdmitWeight, 0)
    ,PulsePressure      = e.LastSBP - e.LastDBP
    ,MeanArterial       = (e.LastSBP + 2.0 * e.LastDBP) / 3.0
    ,LowSodium          = CASE WHEN lab.Sodium < 135 THEN 1 WHEN lab.Sodium >= 135 THEN 0 END
    ,LowHemoglobin      = CASE WHEN lab.Hemoglobin < 10 THEN 1 WHEN lab.Hemoglobin >= 10 THEN 0 END
    ,BunToCreatinine    = lab.BUN / NULLIF(lab.Creatinine, 0)
    ,HoursSinceLastLab  = DATEDIFF(MINUTE, lab.ResultDTS, e.DischargeDTS) / 60.0
    -- medication and support
    ,Polypharmacy       = IIF(e.DischargeMedCNT >= 10, 1, 0)
    ,NetNewMeds         = e.DischargeMedCNT - e.HomeMedCNT
    ,SupportNeed        = IIF(e.LivesAloneFLG = 1, 2, 0)
                        + IIF(e.HasTransportFLG = 0, 1, 0)
                        + IIF(p.RaceCD IN ('2054-5', '1002-5'), 1, 0)
    -- utilisation
    ,Admits12m          = ip.Stays
    ,BedDays12m         = ISNULL(ip.BedDays, 0)
    ,DaysSinceLastStay  = DATEDIFF(DAY, ip.LastOut, e.AdmitDTS)
    ,EdVisits6m         = ed.Visits
    ,NoShowRate12m      = op.Missed * 1.0 / NULLIF(op.Booked, 0)

    ,e.Readmit30FLG
FROM edw.InpatientEncounter AS e
INNER JOIN edw.Patient AS p
    ON p.PatientKey = e.PatientKey
OUTER APPLY (
    SELECT TOP (1) l.Sodium, l.Hemoglobin, l.BUN, l.Creatinine, l.ResultDTS
    FROM edw.LabPanel AS l
    WHERE l.EncounterKey = e.EncounterKey
      AND l.ResultDTS <= e.DischargeDTS
    ORDER BY l.ResultDTS DESC
) AS lab
OUTER APPLY (
    SELECT COUNT(*) AS Stays
          ,SUM(DATEDIFF(DAY, h.AdmitDTS, h.DischargeDTS)) AS BedDays
          ,MAX(h.DischargeDTS) AS LastOut
    FROM edw.InpatientEncounter AS h
    WHERE h.PatientKey = e.PatientKey
      AND h.DischargeDTS < e.AdmitDTS
      AND h.DischargeDTS >= DATEADD(MONTH, -12, e.AdmitDTS)
) AS ip
OUTER APPLY (
    SELECT COUNT(*) AS Visits
    FROM edw.EmergencyVisit AS v
    WHERE v.PatientKey = e.PatientKey
      AND DATEDIFF(DAY, v.ArrivalDTS, e.DischargeDTS) <= 180
) AS ed
OUTER APPLY (
    SELECT COUNT(*) AS Booked
          ,SUM(IIF(a.ApptStatusCD = 'NOSHOW', 1, 0)) AS Missed
    FROM edw.Appointment AS a
    WHERE a.PatientKey = e.PatientKey
      AND a.ApptDate < CAST(e.AdmitDTS AS DATE)
      AND a.ApptDate >= DATEADD(MONTH, -12, e.AdmitDTS)
) AS op
WHERE e.DischargeDTS >= '20200101'
  AND e.DispositionCD <> 20;
