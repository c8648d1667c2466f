USE WindOps;
GO
-- SQL Server 2019. Feeds the gearbox early-warning model.
-- Runs just after midnight for the completed day (ReadingDate); predicts a failure in the next 60 days.
CREATE OR ALTER VIEW ml.vw_GearboxFeatures
AS
SELECT
     d.TurbineId
    ,d.ReadingDate

    /* duty */
    ,ServiceYears        = DATEDIFF(DAY, t.CommissionedOn, d.ReadingDate) / 365.25
    ,CapacityFactor      = d.EnergyKwh / (t.RatedPowerMw * 1000.0 * 24)
    ,RunFraction         = d.RunMinutes / 1440.0
    ,PeakLoadFraction    = d.MaxPowerKw / NULLIF(t.RatedPowerMw, 0)
    ,TurbulenceIntensity = d.WindStdDev / NULLIF(d.WindMean, 0)
    ,GustFactor          = d.WindMax / NULLIF(d.WindMean, 0)
    ,TipSpeedRatio       = (d.RotorRpm * 2 * PI() / 60) * (t.RotorDiameter / 2.0) / NULLIF(d.WindMean, 0)
    ,AirDensity          = d.BaroPressure * 100.0 / (287.05 * (d.AmbientTemp + 273.15))
    ,EmergencyStops30d   = SUM(d.EStopCount) OVER (PARTITION BY d.TurbineId ORDER BY d.ReadingDate
                                                   ROWS BETWEEN 29 PRECEDING AND CURRENT ROW)

    /* thermal and lubrication */
    ,OilRiseOverAmbient  = d.OilSumpTemp - d.AmbientTemp
    ,BearingOilDelta     = d.HssBearingTemp - d.OilSumpTemp
    ,BearingTempRatio    = d.HssBearingTemp / NULLIF(d.AmbientTemp, 0)
    ,BearingVsFarm       = d.HssBearingTemp - AVG(d.HssBearingTemp) OVER (PARTITION BY t.FarmCode, d.ReadingDate)
    ,FilterPressureDrop  = d.FilterInletPressure - d.FilterOutletPressure

    /* vibration */
    ,CrestFactor         = d.VibPeak / NULLIF(d.VibRms, 0)
    ,VibSmoothed         = AVG(d.VibRms) OVER (PARTITION BY d.TurbineId ORDER BY d.ReadingDate
                                               ROWS BETWEEN 7 PRECEDING AND 7 FOLLOWING)
    ,VibChange14d        = d.VibRms - LAG(d.VibRms, 14) OVER (PARTITION BY d.TurbineId ORDER BY d.ReadingDate)

    /* oil lab and maintenance */
    ,WearMetalsPpm       = oil.IronPpm + oil.CopperPpm
    ,ViscosityDriftPct   = 100.0 * (oil.Viscosity40 - t.NominalViscosity) / NULLIF(t.NominalViscosity, 0)
    ,DaysSinceOilChange  = DATEDIFF(DAY, chg.LastChange, d.ReadingDate)
    ,DaysSinceInspection = DATEDIFF(DAY, insp.LastInspection, d.ReadingDate)

    ,d.FailedWithin60d
FROM scada.DailySummary AS d
INNER JOIN asset.Turbine AS t
        ON t.TurbineId = d.TurbineId
OUTER APPLY (
    SELECT TOP (1) s.IronPpm, s.CopperPpm, s.Viscosity40
    FROM lab.OilSample AS s
    WHERE s.TurbineId = d.TurbineId
      AND s.ReportedOn <= d.ReadingDate
    ORDER BY s.ReportedOn DESC
) AS oil
OUTER APPLY (
    SELECT MAX(w.CompletedOn) AS LastChange
    FROM cmms.WorkOrder AS w
    WHERE w.TurbineId = d.TurbineId
      AND w.JobType = N'OIL_CHANGE'
      AND w.CompletedOn <= d.ReadingDate
) AS chg
OUTER APPLY (
    SELECT MAX(w.CompletedOn) AS LastInspection
    FROM cmms.WorkOrder AS w
    WHERE w.TurbineId = d.TurbineId
      AND w.JobType = N'BORESCOPE'
) AS insp;
GO
