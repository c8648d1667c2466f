/* SQL Server 2019
   Water-cooled chillers: safety trip in the next 14 days.
   Scored each night once ReadingDate has closed. ChillerDaily has one row per chiller per calendar day. */
CREATE OR ALTER VIEW ml.vw_ChillerTripFeatures
AS
SELECT
    d.[ChillerId],
    d.[ReadingDate],

    ChwDeltaT            = d.[ChwReturnTemp] - d.[ChwSupplyTemp],
    CondenserDeltaT      = d.[CwLeavingTemp] - d.[CwEnteringTemp],
    CoolingTons          = c.Tons,
    PartLoadRatio        = c.Tons / NULLIF(a.[RatedCapacity], 0),
    KwPerTon             = d.[CompressorPower] / NULLIF(c.Tons, 0),
    Cop                  = c.Tons * 3.517 / NULLIF(d.[CompressorPower], 0),
    EvaporatorApproach   = d.[ChwSupplyTemp] - d.[EvapSatTemp],
    CondenserApproach    = d.[CondSatTemp] - d.[CwLeavingTemp],
    TowerApproach        = d.[CwEnteringTemp] - d.[WetBulb],
    Lift                 = d.[CondSatTemp] - d.[EvapSatTemp],
    CompressionRatio     = (d.[CondPressure] + 14.7) / NULLIF(d.[EvapPressure] + 14.7, 0),
    DischargeSuperheat   = d.[DischargeTemp] - d.[CondSatTemp],
    NetOilPressure       = d.[OilPressure] - d.[EvapPressure],
    CurrentPctOfRla      = 100.0 * d.[MotorCurrent] / NULLIF(a.[RatedLoadAmps], 0),
    MotorStress          = d.[MotorCurrent] + d.[WindingTemp],
    StartsPerRunHour     = CAST(d.[Starts] AS float) / NULLIF(d.[RunMinutes] / 60.0, 0),
    Vibration7d          = AVG(d.[Vibration]) OVER (PARTITION BY d.[ChillerId] ORDER BY d.[ReadingDate]
                                                    ROWS BETWEEN 6 PRECEDING AND CURRENT ROW),
    VibrationWeekChange  = d.[Vibration] - LAG(d.[Vibration], 7) OVER (PARTITION BY d.[ChillerId] ORDER BY d.[ReadingDate]),
    WindingTempDayChange = d.[WindingTemp] - LAG(d.[WindingTemp], 1) OVER (PARTITION BY d.[ChillerId] ORDER BY d.[ReadingDate] DESC),
    AgeYears             = DATEDIFF(DAY, a.[CommissionedOn], d.[ReadingDate]) / 365.25,
    DaysSinceTubeClean   = DATEDIFF(DAY, tc.[CompletedOn], d.[ReadingDate]),
    DaysSinceRepair      = DATEDIFF(DAY, rp.LastDone, d.[ReadingDate]),

    d.[TripNext14d]
FROM bms.ChillerDaily AS d WITH (NOLOCK)
INNER JOIN cmms.Asset AS a
    ON a.[ChillerId] = d.[ChillerId]
CROSS APPLY (SELECT d.[ChwFlow] * (d.[ChwReturnTemp] - d.[ChwSupplyTemp]) / 24.0 AS Tons) AS c
OUTER APPLY (
    SELECT TOP (1) w.[CompletedOn]
    FROM cmms.WorkOrder AS w
    WHERE w.[ChillerId] = d.[ChillerId]
      AND w.[WorkType] = 'TUBE_CLEAN'
      AND w.[CompletedOn] <= d.[ReadingDate]
    ORDER BY w.[CompletedOn] DESC
) AS tc
LEFT JOIN (
    SELECT [ChillerId], MAX([CompletedOn]) AS LastDone
    FROM cmms.WorkOrder
    WHERE [WorkType] = 'CORRECTIVE'
    GROUP BY [ChillerId]
) AS rp
    ON rp.[ChillerId] = d.[ChillerId]
WHERE d.[ReadingDate] >= '20210101';
GO
