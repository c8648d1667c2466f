/* SQL Server 2019
   Ship-to-shore crane hoist reliability. CraneDay has one row per crane for every calendar day.
   The model runs at close of day and predicts a hoist breakdown in the following 14 days. */
CREATE OR ALTER VIEW ml.vw_HoistFeatures
AS
SELECT
    d.CraneId,
    d.OpDate,

    -- asset
    [YearsInService]      = DATEDIFF(DAY, c.CommissionedOn, d.OpDate) / 365.25,
    [RopeLifeUsed]        = 1.0 * d.RopeCycles / NULLIF(c.RopeRatedCycles, 0),
    [RopeDiameterLossPct] = 100.0 * (c.RopeNominalDia - d.RopeMeasuredDia) / c.RopeNominalDia,

    -- duty
    [LiftsPerHour]        = 1.0 * d.LiftCount / NULLIF(d.RunHours, 0),
    [MeanLiftTonnes]      = d.TotalLifted / NULLIF(d.LiftCount, 0),
    [PeakLoadRatio]       = d.HeaviestLift / NULLIF(c.SafeWorkingLoad, 0),
    [Tonnes7d]            = SUM(d.TotalLifted) OVER (PARTITION BY d.CraneId ORDER BY d.OpDate ROWS 6 PRECEDING),
    [Utilisation28d]      = AVG(d.RunHours / 24.0) OVER (PARTITION BY d.CraneId ORDER BY d.OpDate ROWS 27 PRECEDING),
    [EnergyPerTonne]      = d.HoistEnergy / NULLIF(d.TotalLifted, 0),
    [MotorLoadFactor]     = d.HoistEnergy / NULLIF(d.RunHours * c.MotorRating, 0),

    -- condition
    [WindingRise]         = d.WindingTemp - d.AmbientTemp,
    [OilTempMax7d]        = MAX(d.GearOilTemp) OVER (PARTITION BY d.CraneId ORDER BY d.OpDate ROWS 6 PRECEDING),
    [VibrationLevel]      = AVG(d.GearboxVib) OVER (PARTITION BY d.CraneId ORDER BY d.OpDate
                                                    ROWS BETWEEN 3 PRECEDING AND 3 FOLLOWING),
    [VibrationChange7d]   = d.GearboxVib - LAG(d.GearboxVib, 7) OVER (PARTITION BY d.CraneId ORDER BY d.OpDate),
    [GearboxStress]       = d.GearOilTemp + d.GearboxVib + d.LiftCount,
    [WindMargin]          = c.WindLimit - d.MaxGust * 0.514444,
    [TripsPer1000Lifts]   = 1000.0 * d.DriveTrips / NULLIF(d.LiftCount, 0),

    -- history
    [DaysSinceService]    = DATEDIFF(DAY, pm.LastDone, d.OpDate),
    [Repairs180d]         = cm.Jobs,
    [RepairHours180d]     = ISNULL(cm.Mins, 0) / 60.0,
    [RecentTrouble]       = MAX(CAST(d.BreakdownNext14d AS INT)) OVER (PARTITION BY d.CraneId ORDER BY d.OpDate
                                                    ROWS BETWEEN 7 PRECEDING AND 1 PRECEDING),

    d.BreakdownNext14d
FROM ops.CraneDay AS d
INNER JOIN asset.Crane AS c ON c.CraneId = d.CraneId
OUTER APPLY (
    SELECT MAX(w.CompletedOn) AS LastDone
    FROM cmms.WorkOrder AS w
    WHERE w.CraneId = d.CraneId AND w.OrderType = 'PM' AND w.CompletedOn <= d.OpDate
) AS pm
OUTER APPLY (
    SELECT COUNT(*) AS Jobs, SUM(w.Downtime) AS Mins
    FROM cmms.WorkOrder AS w
    WHERE w.CraneId = d.CraneId AND w.OrderType = 'CM'
      AND w.CompletedOn > DATEADD(DAY, -180, d.OpDate)
      AND w.CompletedOn <= d.OpDate
) AS cm;
