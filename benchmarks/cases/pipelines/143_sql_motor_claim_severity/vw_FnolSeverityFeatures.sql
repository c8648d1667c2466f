/*==========================================================
  Motor claims triage, Ireland book.  SQL Server 2019.
  Inputs to the severity model that runs at first
  notification of loss (FNOL).
==========================================================*/
CREATE OR ALTER VIEW ml.vw_FnolSeverityFeatures
AS
SELECT
      c.ClaimID
    , ReportLagDays        = DATEDIFF(DAY, c.LossDateTime, c.FnolDateTime)
    , DaysSinceInception   = DATEDIFF(DAY, p.InceptionDate, c.LossDateTime)
    , NightLoss            = IIF(DATEPART(HOUR, c.LossDateTime) NOT BETWEEN 6 AND 21, 1, 0)
    , WinterLoss           = IIF(MONTH(c.LossDateTime) IN (11, 12, 1, 2), 1, 0)
    , MultiVehicle         = IIF(c.VehiclesInvolved > 1, 1, 0)
    , PeopleExposed        = c.OwnOccupants + ISNULL(c.ThirdPartyOccupants, 0)
    , SeverityMarkers      = CAST(c.AirbagDeployed AS int) + CAST(c.InjuryReported AS int) + CAST(c.TowRequired AS int)
    , ImpactSpeedKmh       = k.SpeedMs * 3.6
    , KineticEnergyKj      = 0.5 * v.KerbWeight * POWER(k.SpeedMs, 2) / 1000.0
    , SpeedOverLimit       = c.ImpactSpeed - c.RoadSpeedLimit
    , SpeedingFlag         = IIF(c.ImpactSpeed > 1.1 * c.RoadSpeedLimit, 1, 0)
    , PeakDecelG           = c.PeakDeceleration / 9.81
    , VehicleAgeYears      = k.AgeYears
    , PowerToWeight        = v.EnginePower / NULLIF(v.KerbWeight / 1000.0, 0)
    , KmPerYear            = p.Odometer / NULLIF(k.AgeYears, 0)
    , VehicleWearIndex     = p.Odometer + k.AgeYears
    , LogMarketValue       = LOG(p.MarketValue + 1)
    , RetainedValueShare   = p.MarketValue / NULLIF(v.ListPrice, 0)
    , IsElectrified        = CASE WHEN v.FuelType IN ('BEV', 'PHEV') THEN 1 ELSE 0 END
    , TotalExcess          = p.CompulsoryExcess + p.VoluntaryExcess
    , ExcessToValue        = (p.CompulsoryExcess + p.VoluntaryExcess) / NULLIF(p.MarketValue, 0)
    , NoClaimsYearsCapped  = IIF(p.NoClaimsYears > 9, 9, p.NoClaimsYears)
    , PriorClaims3y        = h.ClaimCount
    , DriverSegment        = CASE WHEN p.DriverSex = 'M' AND p.LicenceYears < 5 THEN 3
                                  WHEN p.LicenceYears < 5 THEN 2
                                  ELSE 1 END
    , PointsPerLicenceYear = p.PenaltyPoints / (p.LicenceYears + 1.0)
    , MobilityCost         = c.HireDays * p.HireDailyRate
    , WriteOffProximity    = c.UltimateIncurred / NULLIF(p.MarketValue, 0)
    , c.UltimateIncurred
FROM dbo.Claim AS c WITH (NOLOCK)
INNER JOIN dbo.PolicyTerm AS p ON p.PolicyTermID = c.PolicyTermID
INNER JOIN dbo.Vehicle    AS v ON v.VehicleID    = p.VehicleID
CROSS APPLY (
    SELECT c.ImpactSpeed * 0.44704 AS SpeedMs
         , DATEDIFF(DAY, v.FirstRegistered, c.LossDateTime) / 365.25 AS AgeYears
) AS k
OUTER APPLY (
    SELECT COUNT(*) AS ClaimCount
    FROM dbo.Claim AS pc
    WHERE pc.CustomerID = c.CustomerID
      AND pc.FnolDateTime <  c.FnolDateTime
      AND pc.FnolDateTime >= DATEADD(YEAR, -3, c.FnolDateTime)
) AS h
WHERE c.FnolDateTime >= '20190101';
GO
