USE PricingMart;
GO
-- Commercial fleet: probability of a large loss in the renewal year.
-- Risks are scored on QuoteDate. SQL Server 2019.
CREATE OR ALTER PROCEDURE dbo.usp_BuildFleetRenewalFeatures
AS
BEGIN
    SET NOCOUNT ON;

    DROP TABLE IF EXISTS dbo.FleetRenewalFeatures;

    SELECT
        r.RenewalID,
        r.LargeLossFlag,
        LogFleetSize        = LOG(1.0 + r.VehicleCount),
        HeavyShare          = 1.0 * r.HgvCount / NULLIF(r.VehicleCount, 0),
        FleetGrowth         = 1.0 * (r.VehicleCount - r.VehicleCountPrior) / NULLIF(r.VehicleCountPrior, 0),
        ValuePerVehicle     = r.FleetValue / NULLIF(r.VehicleCount, 0),
        DriversPerVehicle   = 1.0 * r.DriverCount / NULLIF(r.VehicleCount, 0),
        DriverChurn         = 1.0 * r.DriverLeavers / NULLIF(r.DriverCount, 0),
        PointsPerDriver     = 1.0 * r.LicencePoints / NULLIF(r.DriverCount, 0),
        YearsOnCover        = DATEDIFF(DAY, r.FirstInceptionDate, r.QuoteDate) / 365.25,
        HazardousGoods      = IIF(r.TradeCode IN (4941, 4942) AND r.AdrLicensed = 1, 1, 0),
        TradeRiskLoad       = r.TradeCode * r.VehicleCount / 1000.0,
        ExcessToValue       = r.PolicyExcess / NULLIF(r.FleetValue / NULLIF(r.VehicleCount, 0), 0),
        MilesPerVehicle     = 1.0 * r.DeclaredMileage / NULLIF(r.VehicleCount, 0),
        UsageVsDeclared     = t.Dist / NULLIF(r.DeclaredMileage, 0),
        HarshBrakesPer1000Km = 1000.0 * t.Brakes / NULLIF(t.Dist, 0),
        NightShare          = 1.0 * t.NightMins / NULLIF(t.Mins, 0),
        AvgSpeedKph         = t.Dist / NULLIF(t.Mins / 60.0, 0),
        SpeedingShare       = (t.SpeedSecs / 60.0) / NULLIF(t.Mins, 0),
        ClaimsPerVehicle3Y  = 1.0 * c.Claims / NULLIF(r.VehicleYears3Y, 0),
        MeanReportLagDays   = c.MeanLag,
        PaidLossRatio3Y     = ISNULL(p.Paid, 0) / NULLIF(r.EarnedPremium3Y, 0),
        BurnPerVehicleYear  = ISNULL(c.Incurred, 0) / NULLIF(r.VehicleYears3Y, 0)
    INTO dbo.FleetRenewalFeatures
    FROM dbo.FleetRenewal AS r
    OUTER APPLY (
        SELECT SUM(d.TripDistance) AS Dist,
               SUM(d.DriveTime)    AS Mins,
               SUM(d.NightTime)    AS NightMins,
               SUM(d.OverLimitTime) AS SpeedSecs,
               SUM(d.HarshBrakes)  AS Brakes
        FROM dbo.TelematicsDaily AS d
        WHERE d.FleetID = r.FleetID
          AND d.TripDate >= DATEADD(YEAR, -1, r.QuoteDate)
          AND d.TripDate <  r.QuoteDate
    ) AS t
    OUTER APPLY (
        SELECT COUNT(*) AS Claims,
               AVG(1.0 * DATEDIFF(DAY, k.LossDate, k.ReportedDate)) AS MeanLag,
               SUM(k.IncurredAmount) AS Incurred
        FROM dbo.Claim AS k
        WHERE k.FleetID = r.FleetID
          AND k.LossDate >= DATEADD(YEAR, -3, r.QuoteDate)
          AND k.ReportedDate < r.QuoteDate
    ) AS c
    OUTER APPLY (
        SELECT SUM(y.PaymentAmount) AS Paid
        FROM dbo.Claim AS k
        INNER JOIN dbo.ClaimPayment AS y ON y.ClaimID = k.ClaimID
        WHERE k.FleetID = r.FleetID
          AND k.LossDate >= DATEADD(YEAR, -3, r.QuoteDate)
          AND y.PaymentDate < r.QuoteDate
    ) AS p
    WHERE r.QuoteDate >= '20190101' AND r.QuoteDate < '20230101';
END;
GO
