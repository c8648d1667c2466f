/* 30-day unplanned readmission, adult medical wards (SQL Server 2019).
   Risk is calculated at the moment of discharge and decides who is offered
   the transitional care programme. Grain: one row per inpatient stay.        */
SET NOCOUNT ON;

DROP TABLE IF EXISTS #Labs;
DROP TABLE IF EXISTS ml.ReadmitFeatures;

SELECT  e.EncounterID,
        MIN(l.Hemoglobin)  AS MinHgb,
        MAX(l.Hemoglobin)  AS MaxHgb,
        MIN(l.Sodium)      AS MinNa,
        MAX(l.Creatinine)  AS MaxCr
INTO    #Labs
FROM    dbo.Encounter AS e
        INNER JOIN dbo.LabPanel AS l
                ON l.PatientID = e.PatientID
               AND l.ResultDTS >= e.AdmitDTS
               AND l.ResultDTS <= e.DischargeDTS
GROUP BY e.EncounterID;

SELECT  e.EncounterID,

        /* index stay */
        LengthOfStayDays   = DATEDIFF(HOUR, e.AdmitDTS, e.DischargeDTS) / 24.0,
        EmergencyAdmit     = IIF(e.AdmitType = 'EMER', 1, 0),
        IcuShareOfStay     = e.IcuHours / NULLIF(DATEDIFF(MINUTE, e.AdmitDTS, e.DischargeDTS) / 60.0, 0),
        WeekendDischarge   = IIF(DATENAME(WEEKDAY, e.DischargeDTS) IN ('Saturday', 'Sunday'), 1, 0),
        EveningDischarge   = IIF(DATEPART(HOUR, e.DischargeDTS) >= 18, 1, 0),
        LeftAgainstAdvice  = IIF(e.DispositionCode = 7, 1, 0),
        ToNursingFacility  = IIF(e.DispositionCode = 3, 1, 0),
        CareComplexity     = e.DispositionCode * e.CharlsonIndex,
        CharlsonCapped     = IIF(e.CharlsonIndex > 6, 6, e.CharlsonIndex),

        /* medicines and body measures */
        Polypharmacy       = IIF(e.DischargeMedCount >= 10, 1, 0),
        NetMedChange       = e.DischargeMedCount - e.AdmitMedCount,
        BMI                = e.AdmitWeightKg / NULLIF(SQUARE(e.HeightCm / 100.0), 0),
        WeightChangeKg     = e.DischargeWeight - e.AdmitWeightKg,
        ShockIndex         = e.LastHeartRate * 1.0 / NULLIF(e.LastSystolic, 0),
        MeanArterialPress  = (e.LastSystolic + 2.0 * e.LastDiastolic) / 3.0,

        /* labs */
        HemoglobinRange    = lb.MaxHgb - lb.MinHgb,
        Hyponatremia       = IIF(lb.MinNa < 135, 1, 0),
        CreatinineVsPeak   = ll.Creatinine / NULLIF(lb.MaxCr, 0),
        BunCreatinineRatio = ll.BUN / NULLIF(ll.Creatinine, 0),
        AnionGap           = ll.Sodium - (ll.Chloride + ll.Bicarbonate),

        /* utilisation and support */
        PriorStays12m      = hx.Stays,
        PriorBedDays12m    = ISNULL(hx.BedDays, 0),
        DaysSinceLastStay  = DATEDIFF(DAY, hx.LastOut, e.AdmitDTS),
        EdVisits6m         = ed.Visits,
        DaysBetweenStays   = DATEDIFF(DAY, e.DischargeDTS,
                                 LEAD(e.AdmitDTS) OVER (PARTITION BY e.PatientID ORDER BY e.AdmitDTS)),
        SupportNeedScore   = IIF(e.LivesAlone = 1, 2, 0)
                           + IIF(e.HasPrimaryCare = 0, 1, 0)
                           + IIF(p.RaceCode IN ('B', 'N'), 1, 0),

        e.Readmit30
INTO    ml.ReadmitFeatures
FROM    dbo.Encounter AS e
        INNER JOIN dbo.Patient AS p ON p.PatientID = e.PatientID
        LEFT JOIN #Labs AS lb ON lb.EncounterID = e.EncounterID
        OUTER APPLY (SELECT TOP (1) l.Creatinine, l.BUN, l.Sodium, l.Chloride, l.Bicarbonate
                     FROM   dbo.LabPanel AS l
                     WHERE  l.PatientID = e.PatientID
                       AND  l.ResultDTS BETWEEN e.AdmitDTS AND e.DischargeDTS
                     ORDER BY l.ResultDTS DESC) AS ll
        OUTER APPLY (SELECT COUNT(*) AS Stays,
                            SUM(DATEDIFF(DAY, x.AdmitDTS, x.DischargeDTS)) AS BedDays,
                            MAX(x.DischargeDTS) AS LastOut
                     FROM   dbo.Encounter AS x
                     WHERE  x.PatientID = e.PatientID
                       AND  x.DischargeDTS <  e.AdmitDTS
                       AND  x.DischargeDTS >= DATEADD(MONTH, -12, e.AdmitDTS)) AS hx
        OUTER APPLY (SELECT COUNT(*) AS Visits
                     FROM   dbo.EdVisit AS v
                     WHERE  v.PatientID = e.PatientID
                       AND  v.EdArrivalDTS <  e.AdmitDTS
                       AND  v.EdArrivalDTS >= DATEADD(MONTH, -6, e.AdmitDTS)) AS ed
WHERE   e.DispositionCode <> 20
  AND   e.DischargeDTS IS NOT NULL;
