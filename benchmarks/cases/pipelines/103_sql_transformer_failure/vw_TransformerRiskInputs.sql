USE AssetHealth;
GO
SET ANSI_NULLS ON;
GO
/*  Inputs to the power transformer failure model (SQL Server 2019).
    Grain:  one row per unit per annual assessment, scored at the end of AssessmentDate.
    Label:  FailedWithin12M  */
CREATE OR ALTER VIEW ml.vw_TransformerRiskInputs
AS
SELECT
     a.UnitID
    ,a.AssessmentDate

    -- nameplate and duty
    ,ServiceYears        = DATEDIFF(DAY, u.EnergisedDate, a.AssessmentDate) / 365.25
    ,VoltageRatio        = u.PrimaryVoltage / NULLIF(u.SecondaryVoltage, 0)
    ,PeakLoading         = a.PeakLoad / 1000.0 / NULLIF(u.RatedPower, 0)
    ,LoadFactor          = a.MeanLoad / NULLIF(a.PeakLoad, 0)
    ,SpareCapacity       = u.RatedPower - a.PeakLoad
    ,TapOpsPerDay        = a.TapOperations / 365.0

    -- thermal
    ,TopOilRise          = a.TopOilTemp - a.AmbientTemp
    ,WindingGradient     = a.HotSpotTemp - a.TopOilTemp
    ,AgeingAcceleration  = EXP(15000.0 / 383.0 - 15000.0 / (a.HotSpotTemp + 273.0))
    ,ThermalStressRatio  = a.TopOilTemp / NULLIF(a.AmbientTemp, 0)

    -- oil
    ,TDCG                = g.H2 + g.CH4 + g.C2H6 + g.C2H4 + g.C2H2 + g.CO
    ,RogersR1            = g.CH4 / NULLIF(g.H2, 0)
    ,RogersR2            = g.C2H2 / NULLIF(g.C2H4, 0)
    ,DuvalAcetylenePct   = 100.0 * g.C2H2 / NULLIF(g.CH4 + g.C2H4 + g.C2H2, 0)
    ,CarbonOxideRatio    = g.CO2 / NULLIF(g.CO, 0)
    ,HydrogenPpmPerDay   = (g.H2 - g.RefH2) / NULLIF(DATEDIFF(DAY, g.RefH2Date, g.ReportDate), 0)
    ,EthyleneStep        = ABS(g.C2H4 - g.RefC2H4)
    ,OilQualityIndex     = g.Moisture + g.Acidity - g.BreakdownVoltage
    ,LowDielectric       = IIF(g.BreakdownVoltage < 40, 1, 0)
    ,DaysSinceOilReport  = DATEDIFF(DAY, g.ReportDate, a.AssessmentDate)

    -- maintenance
    ,CorrectiveJobs3Y    = w.Jobs
    ,OutageDays3Y        = ISNULL(w.Mins, 0) / 1440.0
    ,RepairCostPerMVA    = ISNULL(w.Cost, 0) / NULLIF(u.RatedPower, 0)

    ,a.FailedWithin12M
FROM dbo.Assessment AS a
INNER JOIN dbo.Unit AS u
        ON u.UnitID = a.UnitID
OUTER APPLY (
    SELECT TOP (1) s.*
    FROM (
        SELECT o.ReportDate, o.H2, o.CH4, o.C2H6, o.C2H4, o.C2H2, o.CO, o.CO2
              ,o.Moisture, o.Acidity, o.BreakdownVoltage
              ,RefH2     = LAG(o.H2)         OVER (ORDER BY o.ReportDate)
              ,RefH2Date = LAG(o.ReportDate) OVER (ORDER BY o.ReportDate)
              ,RefC2H4   = LAG(o.C2H4)       OVER (ORDER BY o.ReportDate DESC)
        FROM lab.OilSample AS o
        WHERE o.UnitID = a.UnitID
    ) AS s
    WHERE s.ReportDate <= a.AssessmentDate
    ORDER BY s.ReportDate DESC
) AS g
OUTER APPLY (
    SELECT Jobs = COUNT(*), Mins = SUM(wo.OutageDuration), Cost = SUM(wo.JobCost)
    FROM dbo.WorkOrder AS wo
    WHERE wo.UnitID = a.UnitID
      AND wo.JobType = 'CM'
      AND wo.ClosedDate >  DATEADD(YEAR, -3, a.AssessmentDate)
      AND wo.ClosedDate <= a.AssessmentDate
) AS w;
GO
