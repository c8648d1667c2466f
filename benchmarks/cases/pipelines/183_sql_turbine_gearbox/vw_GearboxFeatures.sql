-- SQL Server 2019. Gearbox early-warning model, onshore fleet.
-- Scored every night after the SCADA day closes. dbo.ScadaDaily has one row per turbine for every calendar day.
CREATE OR ALTER VIEW ml.vw_GearboxFeatures
AS
SELECT
     d.TurbineId
    ,d.ScadaDate

    ,AgeYears            = DATEDIFF(DAY, t.CommissionDate, d.ScadaDate) / 365.25
    ,CapacityFactor      = d.EnergyProduced / (t.RatedPower * 1000.0 * 24)
    ,PeakLoadRatio       = d.MaxPower / NULLIF(t.RatedPower, 0)
    ,RunFraction         = d.RunTime / 86400.0
    ,StopsPerRunHour     = d.StopCount / NULLIF(d.RunTime / 3600.0, 0)
    ,TurbulenceIntensity = d.WindSpeedSd / NULLIF(d.WindSpeedAvg, 0)
    ,AirDensity          = x.Rho
    ,WindPowerDensity    = 0.5 * x.Rho * POWER(d.WindSpeedAvg, 3)
    ,TipSpeedRatio       = x.Omega * (t.RotorDiameter / 2.0) / NULLIF(d.WindSpeedAvg, 0)
    ,ShaftTorqueKNm      = d.AvgPower / NULLIF(x.Omega, 0)
    ,GearRatioError      = d.GeneratorSpeed / NULLIF(d.RotorSpeed, 0) - t.GearRatio

    ,OilTempRise         = d.OilTemp - d.AmbientTemp
    ,BearingOverOil      = d.HssBearingTemp - d.OilTemp
    ,BearingVsSite       = d.HssBearingTemp - AVG(d.HssBearingTemp) OVER (PARTITION BY t.SiteCode, d.ScadaDate)
    ,BearingTempAvg14    = AVG(d.HssBearingTemp) OVER (PARTITION BY d.TurbineId ORDER BY d.ScadaDate
                                                       ROWS BETWEEN 13 PRECEDING AND CURRENT ROW)
    ,FilterDropBar       = d.FilterInletPressure - d.FilterOutletPressure
    ,LubeStress          = d.OilTemp + d.FilterInletPressure

    ,VibChange7          = d.VibRms - LAG(d.VibRms, 7) OVER (PARTITION BY d.TurbineId ORDER BY d.ScadaDate)
    ,VibSmoothed         = x2.VibMean
    ,VibExcess           = d.VibRms / NULLIF(x2.VibMean, 0)
    ,CrestFactor         = d.VibPeak / NULLIF(d.VibRms, 0)
    ,Stops30             = SUM(d.StopCount) OVER (PARTITION BY d.TurbineId ORDER BY d.ScadaDate
                                                  ROWS BETWEEN 29 PRECEDING AND CURRENT ROW)

    ,IronPpm             = oil.Iron
    ,ViscosityLossPct    = 100.0 * (t.NominalViscosity - oil.Viscosity40) / t.NominalViscosity
    ,OilReportAgeDays    = DATEDIFF(DAY, oil.ReportDate, d.ScadaDate)
    ,DaysSinceService    = DATEDIFF(DAY, wo.LastDone, d.ScadaDate)
    ,ModelRiskPrior      = gm.Rate

    ,d.GearboxFail60d
FROM dbo.ScadaDaily AS d
INNER JOIN dbo.Turbine AS t
        ON t.TurbineId = d.TurbineId
CROSS APPLY (
    SELECT Rho   = d.AirPressure * 100.0 / (287.05 * (d.AmbientTemp + 273.15))
          ,Omega = d.RotorSpeed * 2 * PI() / 60.0
) AS x
OUTER APPLY (
    SELECT VibMean = AVG(v.VibRms)
    FROM dbo.ScadaDaily AS v
    WHERE v.TurbineId = d.TurbineId
      AND ABS(DATEDIFF(DAY, v.ScadaDate, d.ScadaDate)) <= 7
) AS x2
OUTER APPLY (
    SELECT TOP (1) s.Iron, s.Viscosity40, s.ReportDate
    FROM lab.OilSample AS s
    WHERE s.TurbineId = d.TurbineId AND s.ReportDate <= d.ScadaDate
    ORDER BY s.ReportDate DESC
) AS oil
OUTER APPLY (
    SELECT LastDone = MAX(w.CompletedDate)
    FROM cmms.WorkOrder AS w
    WHERE w.TurbineId = d.TurbineId AND w.OrderType = 'PM' AND w.CompletedDate <= d.ScadaDate
) AS wo
LEFT JOIN (
    SELECT t2.GearboxModel, Rate = AVG(CAST(d2.GearboxFail60d AS FLOAT))
    FROM dbo.ScadaDaily AS d2
    INNER JOIN dbo.Turbine AS t2 ON t2.TurbineId = d2.TurbineId
    GROUP BY t2.GearboxModel
) AS gm
       ON gm.GearboxModel = t.GearboxModel;
GO
