USE ClaimsMart;
GO
/*  Lost-time claim triage (SQL Server 2019)
    Evaluated on day 30 after first report (EvalDate).
    Predicts UltimateIncurred.                                   */
CREATE OR ALTER VIEW model.vw_ClaimTriageInputs
AS
SELECT
     c.ClaimNo
    ,DATEDIFF(DAY, c.InjuryDate, c.ReportDate)                          AS ReportLagDays
    ,DATEDIFF(DAY, c.HireDate, c.InjuryDate) / 365.25                   AS ServiceYears
    ,IIF(DATEDIFF(DAY, c.HireDate, c.InjuryDate) < 90, 1, 0)            AS NewHireFlag
    ,DATEDIFF(DAY, c.PolicyEffDate, c.InjuryDate)                       AS DaysIntoPolicy
    ,IIF(c.BodyPartCode IN (41, 42, 43), 1, 0)                          AS BackInjuryFlag
    ,(c.BodyPartCode + c.NatureCode) / 2.0                              AS InjuryIndex
    ,IIF(c.InitialTreatment IN ('ER', 'INPATIENT'), 1, 0)               AS HospitalFirstFlag
    ,c.AvgWage / NULLIF(c.HoursPerWeek, 0)                              AS HourlyWage
    ,c.AvgWage / NULLIF(c.StateAvgWage, 0)                              AS WageRelativity
    ,c.BenefitRate / NULLIF(c.AvgWage, 0)                               AS ReplacementRatio
    ,c.BenefitRate * c.DaysOffCertified                                 AS ProjectedIndemnity
    ,IIF(c.HoursPerWeek > 40, c.HoursPerWeek - 40, 0)                   AS OvertimeHours
    ,ISNULL(pay.Medical, 0)                                             AS MedicalPaid30
    ,ISNULL(pay.Indemnity, 0)                                           AS IndemnityPaid30
    ,pay.Medical / NULLIF(pay.Medical + pay.Indemnity, 0)               AS MedicalShare30
    ,pay.Payees                                                         AS DistinctPayees30
    ,LOG(1 + c.InitialReserve)                                          AS LogInitialReserve
    ,c.InitialReserve / NULLIF(c.UltimateIncurred, 0)                   AS ReserveAdequacy
    ,IIF(c.AttorneyNoticeDate IS NOT NULL, 1, 0)                        AS RepresentedFlag
    ,IIF(c.SurgeryRequestDate <= c.EvalDate, 1, 0)                      AS SurgeryRequestedFlag
    ,IIF(c.ReturnToWorkDate <= c.EvalDate, 1, 0)                        AS BackAtWorkFlag
    ,DATEDIFF(DAY, c.InjuryDate,
              COALESCE(c.ReturnToWorkDate, c.CloseDate, c.EvalDate))    AS DaysAway
    ,pc.Cnt                                                             AS PriorClaims5Yr
    ,c.ExperienceMod - 1.0                                              AS ModDeviation
    ,c.AnnualPremium / NULLIF(c.AnnualPayroll / 100.0, 0)               AS RatePer100Payroll
    ,c.AnnualPayroll / NULLIF(c.Headcount, 0)                           AS PayrollPerHead
    ,CASE WHEN c.HazardGroup IN ('E', 'F', 'G') THEN 1 ELSE 0 END       AS HighHazardFlag
    ,c.UltimateIncurred
FROM dbo.Claim AS c
OUTER APPLY (
    SELECT SUM(CASE WHEN p.PayType = 'MED' THEN p.PaidAmt ELSE 0 END) AS Medical
          ,SUM(CASE WHEN p.PayType = 'IND' THEN p.PaidAmt ELSE 0 END) AS Indemnity
          ,COUNT(DISTINCT p.PayeeId)                                  AS Payees
    FROM dbo.Payment AS p
    WHERE p.ClaimNo = c.ClaimNo
      AND p.PaidDate <= c.EvalDate
) AS pay
OUTER APPLY (
    SELECT COUNT(*) AS Cnt
    FROM dbo.Claim AS x
    WHERE x.WorkerId = c.WorkerId
      AND x.ReportDate <  c.InjuryDate
      AND x.ReportDate >= DATEADD(YEAR, -5, c.InjuryDate)
) AS pc
WHERE YEAR(c.InjuryDate) BETWEEN 2014 AND 2019;
GO
