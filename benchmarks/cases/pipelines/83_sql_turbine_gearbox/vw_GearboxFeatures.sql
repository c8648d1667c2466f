/* Gearbox early-warning model inputs (SQL Server 2019).
   One row per turbine per day; scored at the close of ObsDate. */
CREATE OR ALTER VIEW ml.vw_GearboxFeatures
AS
SELECT
    d.TurbineId,
    d.ObsDate,
    CapacityFactor     = d.EnergyOut / (t.RatedPower * 1000.0 * 24),
    PeakLoadRatio      = d.PeakPower / NULLIF(t.RatedPower, 0),
    Availability       = d.RunMinutes / 1440.0,
    TurbulenceInt      = d.WindStd / NULLIF(d.WindMean, 0),
    TipSpeedRatio      = (d.RotorSpeed * 2 * PI() / 60) * (t.RotorDiameter / 2.0) / NULLIF(d.WindMean, 0),
    AirDensity         = d.BaroPressure * 100.0 / (287.05 * (d.AmbientTemp + 273.15)),
    OilTempRise        = d.OilTemp - d.AmbientTemp,
    BearingOverOil     = d.HssBearingTemp - d.OilTemp,
    OilTempHeadroom    = t.OilTripTemp - d.OilTemp,
    FilterDeltaP       = d.FilterInlet - d.FilterOutlet,
    CrestFactor        = d.VibPeak / NULLIF(d.VibRms, 0),
    VibMean7           = AVG(d.VibRms) OVER (PARTITION BY d.TurbineId ORDER BY d.ObsDate
                                             ROWS BETWEEN 6 PRECEDING AND CURRENT ROW),
    VibDayChange       = d.VibRms - LAG(d.VibRms, 1) OVER (PARTITION BY d.TurbineId ORDER BY d.ObsDate),
    BearingTempSmooth  = AVG(d.HssBearingTemp) OVER (PARTITION BY d.TurbineId ORDER BY d.ObsDate
                                             ROWS BETWEEN 7 PRECEDING AND 7 FOLLOWING),
    HardStops30        = SUM(d.EmergencyStops) OVER (PARTITION BY d.TurbineId ORDER BY d.ObsDate
                                             ROWS BETWEEN 29 PRECEDING AND CURRENT ROW),
    StartsPerRunHour   = d.Starts * 60.0 / NULLIF(d.RunMinutes, 0),
    YearsInService     = DATEDIFF(DAY, t.CommissionedOn, d.ObsDate) / 365.25,
    IronLevel          = oil.IronPpm,
    ViscosityDrift     = oil.Viscosity / NULLIF(t.NominalViscosity, 0) - 1,
    OilSampleAgeDays   = DATEDIFF(DAY, oil.ReportedOn, d.ObsDate),
    LubeStress         = d.OilTemp + d.FilterInlet + oil.IronPpm,
    DaysSinceService   = DATEDIFF(DAY, wo.LastDone, d.ObsDate),
    IsOffshore         = IIF(t.SiteType = 'OFFSHORE', 1, 0),
    d.GearboxFail60
FROM scada.TurbineDay AS d
INNER JOIN asset.Turbine AS t
        ON t.TurbineId = d.TurbineId
OUTER APPLY (
    SELECT TOP (1) o.IronPpm, o.Viscosity, o.ReportedOn
    FROM lab.OilSample AS o
    WHERE o.TurbineId = d.TurbineId AND o.ReportedOn <= d.ObsDate
    ORDER BY o.ReportedOn DESC
) AS oil
OUTER APPLY (
    SELECT MAX(w.CompletedOn) AS LastDone
    FROM cmms.WorkOrder AS w
    WHERE w.TurbineId = d.TurbineId AND w.Subsystem = 'GEARBOX'
) AS wo;
