/* Motor fraud triage - model inputs (SQL Server 2019)
   Claims are scored once, when first notice of loss is keyed (ReportedAt). */
SET ANSI_NULLS ON;
GO
CREATE OR ALTER VIEW [ml].[vw_FnolFraudFeatures]
AS
SELECT
     c.ClaimID
    ,ReportLagDays        = DATEDIFF(HOUR, c.LossAt, c.ReportedAt) / 24.0
    ,DaysSinceInception   = DATEDIFF(DAY, p.InceptionDate, c.LossAt)
    ,DaysToExpiry         = DATEDIFF(DAY, c.LossAt, p.ScheduledExpiryDate)
    ,IsEarlyClaim         = IIF(DATEDIFF(DAY, p.InceptionDate, c.LossAt) <= 30, 1, 0)
    ,IsNightLoss          = IIF(DATEPART(HOUR, c.LossAt) >= 23 OR DATEPART(HOUR, c.LossAt) < 5, 1, 0)
    ,VehicleAgeYears      = YEAR(c.LossAt) - p.ModelYear
    ,EstimateToValue      = c.InitialEstimate / NULLIF(p.VehicleValue, 0)
    ,EstimateOverExcess   = c.InitialEstimate - (p.CompulsoryExcess + p.VoluntaryExcess)
    ,EstimateToPremium    = c.InitialEstimate / NULLIF(p.MonthlyPremium * 12, 0)
    ,IsRoundEstimate      = IIF(c.InitialEstimate % 500 = 0, 1, 0)
    ,SeverityRatio        = COALESCE(c.SettledAmount, c.InitialEstimate) / NULLIF(p.VehicleValue, 0)
    ,NegativeEquity       = IIF(p.FinanceBalance > p.VehicleValue, p.FinanceBalance - p.VehicleValue, 0)
    ,MilesPerYear         = u.MilesOnCover / u.YearsOnCover
    ,UsageVsDeclared      = u.MilesOnCover / u.YearsOnCover / NULLIF(p.DeclaredAnnualMileage, 0)
    ,TrackerVsDeclared    = p.TrackerDistance12m / NULLIF(1.0 * p.DeclaredAnnualMileage, 0)
    ,VehicleWearIndex     = c.OdometerAtLoss + p.VehicleValue
    ,InjuredPerOccupant   = 1.0 * c.InjuredCount / NULLIF(c.OccupantCount, 0)
    ,IsUncorroborated     = IIF(c.WitnessCount = 0 AND c.PoliceAttended = 0, 1, 0)
    ,LogDistanceFromHome  = LOG(1 + c.DistanceFromHome)
    ,PriorClaims3Y        = h.N
    ,PriorEstimates3Y     = ISNULL(h.Amt, 0)
    ,DaysSincePriorClaim  = DATEDIFF(DAY, h.LastAt, c.ReportedAt)
    ,CoverChanges60D      = e.N
    ,RepairerVolume90D    = g.N
    ,RepairerScore        = r.Score
    ,PriorFraudFindings   = f.N
    ,NeedsExtraChecks     = CASE WHEN p.CountryOfBirth <> 'GB' THEN 1
                                 WHEN p.YearsLicensed < 2 THEN 1
                                 ELSE 0 END
    ,NcdToLicenceYears    = 1.0 * p.NoClaimsYears / NULLIF(p.YearsLicensed, 0)
    ,c.IsFraud
FROM dbo.Claim AS c
INNER JOIN dbo.PolicyAtLoss AS p ON p.ClaimID = c.ClaimID
CROSS APPLY (SELECT MilesOnCover = c.OdometerAtLoss - p.OdometerAtInception,
                    YearsOnCover = NULLIF(DATEDIFF(DAY, p.InceptionDate, c.LossAt), 0) / 365.25) AS u
OUTER APPLY (SELECT N = COUNT(*), Amt = SUM(x.InitialEstimate), LastAt = MAX(x.ReportedAt)
             FROM dbo.Claim AS x
             WHERE x.CustomerID = c.CustomerID
               AND x.ReportedAt <  c.ReportedAt
               AND x.ReportedAt >= DATEADD(YEAR, -3, c.ReportedAt)) AS h
OUTER APPLY (SELECT N = COUNT(*)
             FROM dbo.Endorsement AS x
             WHERE x.PolicyID = c.PolicyID
               AND x.EndorsedAt BETWEEN DATEADD(DAY, -60, c.LossAt) AND c.LossAt) AS e
OUTER APPLY (SELECT N = COUNT(*)
             FROM dbo.Claim AS x
             WHERE x.RepairerID = c.RepairerID
               AND x.ReportedAt <  c.ReportedAt
               AND x.ReportedAt >= DATEADD(DAY, -90, c.ReportedAt)) AS g
OUTER APPLY (SELECT Score = (SUM(CAST(x.IsFraud AS FLOAT)) + 1) / (COUNT(*) + 25)
             FROM dbo.Claim AS x
             WHERE x.RepairerID = c.RepairerID) AS r
OUTER APPLY (SELECT N = COUNT(*)
             FROM dbo.FraudRegister AS x
             WHERE x.CustomerID = c.CustomerID
               AND x.RegisteredAt < c.ReportedAt) AS f;
GO
