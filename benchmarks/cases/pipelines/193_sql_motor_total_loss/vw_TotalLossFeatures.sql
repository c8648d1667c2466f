USE ClaimsAnalytics;
GO
/* SQL Server. Total-loss triage, scored at first notice of loss (ReportedAt)
   so that recovery can go straight to salvage or to a body shop. */
CREATE OR ALTER VIEW ml.vw_TotalLossFeatures
AS
SELECT
      c.ClaimId
    , VehicleAgeYears    = DATEDIFF(DAY, v.FirstRegistered, c.LossAt) / 365.25
    , MilesPerYear       = c.OdometerAtLoss / NULLIF(DATEDIFF(DAY, v.FirstRegistered, c.LossAt) / 365.25, 0)
    , MilesSinceMot      = c.OdometerAtLoss - v.OdometerAtMot
    , LogMarketValue     = LOG(NULLIF(c.GuideValue, 0))
    , ValueRetained      = c.GuideValue / NULLIF(v.ListPrice, 0)
    , PowerToWeight      = v.EnginePower / NULLIF(v.KerbWeight / 1000.0, 0)
    , IsElectrified      = IIF(v.FuelType IN ('BEV', 'PHEV'), 1, 0)
    , ImpactEnergyKj     = 0.5 * v.KerbWeight * POWER(k.SpeedMs, 2) / 1000.0
    , SpeedOverLimit     = c.ImpactSpeed - c.RoadLimit
    , BrakingDistanceM   = SQUARE(c.ImpactSpeed) / (2 * 9.81 * IIF(c.RoadSurface = 'Dry', 0.7, 0.4))
    , AirbagsFired       = CAST(c.AirbagDeployed AS INT)
    , NotDriveable       = 1 - CAST(c.Driveable AS INT)
    , DamagedZoneShare   = c.ZonesDamaged / 12.0
    , NightLoss          = CASE WHEN DATEPART(HOUR, c.LossAt) NOT BETWEEN 6 AND 21 THEN 1 ELSE 0 END
    , ReportLagHours     = DATEDIFF(MINUTE, c.LossAt, c.ReportedAt) / 60.0
    , ExcessToValue      = (p.CompulsoryExcess + p.VoluntaryExcess) / NULLIF(c.GuideValue, 0)
    , PolicyTenureDays   = DATEDIFF(DAY, p.InceptionDate, c.LossAt)
    , RepairToValue      = c.EngineerEstimate / NULLIF(c.GuideValue, 0)
    , PriorClaims3Y      = h.Cnt
    , ModelWriteOffRate  = (ISNULL(m.Losses, 0) + 4.0) / (m.Cnt + 20.0)
    , SevereImpact       = IIF(c.AirbagDeployed = 1 OR c.EngineerEstimate > 0.6 * c.GuideValue, 1, 0)
    , c.IsTotalLoss
FROM dbo.Claim AS c
INNER JOIN dbo.Policy  AS p ON p.PolicyId  = c.PolicyId
INNER JOIN dbo.Vehicle AS v ON v.VehicleId = c.VehicleId
CROSS APPLY (SELECT c.ImpactSpeed * 0.44704 AS SpeedMs) AS k
OUTER APPLY (
    SELECT COUNT(*) AS Cnt
    FROM dbo.Claim AS x
    WHERE x.PolicyId = c.PolicyId
      AND x.ReportedAt <  c.ReportedAt
      AND x.ReportedAt >= DATEADD(YEAR, -3, c.ReportedAt)
) AS h
OUTER APPLY (
    SELECT COUNT(*) AS Cnt, SUM(CAST(y.IsTotalLoss AS INT)) AS Losses
    FROM dbo.Claim AS y
    INNER JOIN dbo.Vehicle AS yv ON yv.VehicleId = y.VehicleId
    WHERE yv.ModelCode = v.ModelCode
      AND y.SettledAt < c.ReportedAt
) AS m
WHERE c.Peril = 'Collision';
GO
