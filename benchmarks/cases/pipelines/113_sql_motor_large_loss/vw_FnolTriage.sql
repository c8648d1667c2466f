USE ClaimsMart;
GO
-- SQL Server. Large-loss triage for private motor.
-- The model runs once, when the first notification call ends (ReportedAt).
CREATE OR ALTER VIEW ml.vw_FnolTriage
AS
SELECT
     c.ClaimNo
    ,ReportLagDays       = DATEDIFF(HOUR, c.LossAt, c.ReportedAt) / 24.0
    ,DaysSinceInception  = DATEDIFF(DAY, p.InceptionDate, c.LossAt)
    ,NightLoss           = IIF(DATEPART(HOUR, c.LossAt) >= 22 OR DATEPART(HOUR, c.LossAt) < 5, 1, 0)
    ,WinterLoss          = IIF(MONTH(c.LossAt) IN (12, 1, 2), 1, 0)
    ,MultiVehicle        = IIF(c.VehiclesInvolved > 2, 1, 0)
    ,InjuredPerVehicle   = CAST(c.InjuredReported AS float) / NULLIF(c.VehiclesInvolved, 0)
    ,SeveritySigns       = CAST(c.AirbagFired AS int) + CAST(c.Towed AS int) + CAST(c.AmbulanceCalled AS int)
    ,LegalInvolvement    = IIF(c.SolicitorDate IS NOT NULL, 1, 0)
    ,FastRoad            = IIF(c.PostedLimit >= 60, 1, 0)
    ,SpeedOverLimit      = CASE WHEN c.ImpactSpeed > c.PostedLimit THEN c.ImpactSpeed - c.PostedLimit ELSE 0 END
    ,ImpactEnergyKJ      = 0.5 * p.KerbWeight * SQUARE(c.ImpactSpeed / 3.6) / 1000.0
    ,VehicleAgeYears     = DATEDIFF(DAY, p.FirstRegDate, c.LossAt) / 365.25
    ,PowerToWeight       = p.EnginePower / NULLIF(p.KerbWeight / 1000.0, 0)
    ,MilesPerYear        = c.Odometer / NULLIF(DATEDIFF(DAY, p.FirstRegDate, c.LossAt) / 365.25, 0)
    ,LogVehicleValue     = LOG(1.0 + p.VehicleValue)
    ,TotalExcess         = p.CompulsoryExcess + ISNULL(p.VoluntaryExcess, 0)
    ,EstimateToValue     = c.FnolEstimate / NULLIF(p.VehicleValue, 0)
    ,DamageRatio         = COALESCE(c.GrossIncurred, c.FnolEstimate) / NULLIF(p.VehicleValue, 0)
    ,NcdYearsCapped      = IIF(p.NcdYears > 9, 9, p.NcdYears)
    ,DriverRiskBand      = CASE
                               WHEN p.PenaltyPoints >= 6 THEN 3
                               WHEN p.LicenceYears < 3 AND p.DrvGdr = 'M' THEN 2
                               WHEN p.LicenceYears < 3 THEN 1
                               ELSE 0
                           END
    ,PriorClaims5y       = h.Cnt
    ,DaysSincePriorClaim = DATEDIFF(DAY, h.LastReported, c.ReportedAt)
    ,c.IsLargeLoss
FROM dbo.Claim AS c
INNER JOIN dbo.PolicyVersion AS p
        ON p.PolicyVersionId = c.PolicyVersionId
OUTER APPLY (
    SELECT COUNT(*) AS Cnt, MAX(x.ReportedAt) AS LastReported
    FROM dbo.Claim AS x
    WHERE x.PolicyNo = c.PolicyNo
      AND x.ReportedAt <  c.ReportedAt
      AND x.ReportedAt >= DATEADD(YEAR, -5, c.ReportedAt)
) AS h;
GO
