/*  Motor fraud triage inputs - SQL Server 2019
    One row per claim. The model runs when first notification of loss (FNOL) is saved.  */
CREATE OR ALTER VIEW siu.vw_FnolFraudInputs
AS
SELECT
      c.ClaimID

    /* timing */
    , DATEDIFF(DAY, c.LossAt, c.ReportedAt)                                   AS ReportLagDays
    , DATEDIFF(DAY, p.InceptionDate, c.LossAt)                                AS DaysOnCover
    , CASE WHEN DATEDIFF(DAY, c.LossAt, p.TermEndDate) <= 30 THEN 1 ELSE 0 END AS NearRenewal
    , CASE WHEN DATEPART(HOUR, c.LossAt) >= 23
             OR DATEPART(HOUR, c.LossAt) < 5 THEN 1 ELSE 0 END                AS NightLoss
    , DATEDIFF(DAY, e.LastChange, c.LossAt)                                   AS DaysSinceCoverChange

    /* circumstances */
    , IIF(c.PoliceRef IS NULL, 0, 1)                                          AS PoliceInformed
    , IIF(c.WitnessCount = 0 AND c.VehiclesInvolved = 1, 1, 0)                AS UnwitnessedSingleVehicle
    , 1.0 * c.InjuredCount / NULLIF(c.OccupantCount, 0)                       AS InjuredShare
    , IIF(c.LossCause IN (31, 32, 40), 1, 0)                                  AS FireOrTheft
    , IIF(c.LossDistrict <> p.GaragedDistrict, 1, 0)                          AS AwayFromHome
    , IIF(p.BirthCountry <> 'GB', 1, 0) + IIF(p.YearsAtAddress < 2, 1, 0)     AS LocalTiesScore

    /* money and vehicle */
    , LOG(1 + c.FnolEstimate)                                                 AS LogEstimate
    , c.FnolEstimate / NULLIF(p.VehicleValue, 0)                              AS EstimateToValue
    , c.FnolEstimate / NULLIF(p.AnnualPremium, 0)                             AS EstimateToPremium
    , p.CompulsoryExcess + p.VoluntaryExcess                                  AS TotalExcess
    , c.PaidAmount / NULLIF(p.VehicleValue, 0)                                AS SeverityRatio
    , IIF(p.FinanceBalance > p.VehicleValue, 1, 0)                            AS NegativeEquity
    , YEAR(c.LossAt) - p.RegistrationYear                                     AS VehicleAgeYears
    , c.OdometerAtLoss - p.OdometerAtTest                                     AS DistanceSinceTest

    /* history */
    , h.Claims3y                                                              AS PriorClaims3y
    , ISNULL(h.Estimates3y, 0)                                                AS PriorEstimates3y
    , ph.Holders                                                              AS OtherHoldersOnPhone
    , ISNULL(r.Score, 0)                                                      AS RepairerProfile

    , c.FraudConfirmed
FROM claims.Claim AS c
INNER JOIN uw.PolicyVersion AS p
        ON p.PolicyVersionID = c.PolicyVersionID
OUTER APPLY (
    SELECT MAX(n.EndorsedAt) AS LastChange
    FROM uw.Endorsement AS n
    WHERE n.PolicyNo = p.PolicyNo AND n.EndorsedAt < c.LossAt
) AS e
OUTER APPLY (
    SELECT COUNT(*) AS Claims3y, SUM(x.FnolEstimate) AS Estimates3y
    FROM claims.Claim AS x
    WHERE x.HolderID = c.HolderID
      AND x.ReportedAt <  c.ReportedAt
      AND x.ReportedAt >= DATEADD(YEAR, -3, c.ReportedAt)
) AS h
OUTER APPLY (
    SELECT COUNT(DISTINCT y.HolderID) AS Holders
    FROM claims.Claim AS y
    WHERE y.PhoneHash = c.PhoneHash
      AND y.HolderID <> c.HolderID
      AND y.ReportedAt < c.ReportedAt
) AS ph
LEFT JOIN (
    SELECT RepairerID, (SUM(CAST(FraudConfirmed AS FLOAT)) + 1) / (COUNT(*) + 25) AS Score
    FROM claims.Claim
    GROUP BY RepairerID
) AS r ON r.RepairerID = c.RepairerID;
