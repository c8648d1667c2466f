-- SQL Server 2019
-- Motor own-damage fraud triage. A claim is scored once, when first notice of loss is saved (ReportedAt).
CREATE OR ALTER VIEW fraud.vw_FnolFraudFeatures
AS
SELECT
    c.ClaimId,

    ReportDelayDays      = DATEDIFF(HOUR, c.LossAt, c.ReportedAt) / 24.0,
    DaysSinceInception   = DATEDIFF(DAY, p.InceptionDate, c.LossAt),
    DaysToExpiry         = DATEDIFF(DAY, c.LossAt, p.ExpiryDate),
    NightLoss            = IIF(DATEPART(HOUR, c.LossAt) NOT BETWEEN 5 AND 22, 1, 0),
    NoIndependentAccount = IIF(c.PoliceAttended = 0 AND c.WitnessCount = 0, 1, 0),
    SingleVehicle        = IIF(c.VehiclesInvolved = 1, 1, 0),
    InjuredPerVehicle    = 1.0 * c.InjuredCount / NULLIF(c.VehiclesInvolved, 0),

    VehicleAgeYears      = DATEDIFF(DAY, p.FirstRegDate, c.LossAt) / 365.25,
    EstimateToValue      = c.FnolEstimate / NULLIF(p.MarketValue, 0),
    EstimateNetOfExcess  = IIF(c.FnolEstimate > p.Excess, c.FnolEstimate - p.Excess, 0),
    OverInsurance        = p.DeclaredValue / NULLIF(p.MarketValue, 0) - 1,
    NegativeEquity       = IIF(ISNULL(p.FinanceBalance, 0) > p.MarketValue, 1, 0),
    ClaimToPremium       = COALESCE(c.SettledAmount, c.FnolEstimate) / NULLIF(p.AnnualPremium, 0),
    PremiumRate          = p.AnnualPremium / NULLIF(p.DeclaredValue, 0),
    DistanceVsDeclared   = (c.OdometerAtLoss - p.OdometerAtInception) * 365.25
                           / NULLIF(DATEDIFF(DAY, p.InceptionDate, c.LossAt), 0)
                           / NULLIF(p.DeclaredAnnualDistance, 0),
    LogDistanceFromHome  = LOG(1 + c.LossDistanceFromHome),
    LocationShift        = ABS(c.LossDistrictCode - p.GaragingDistrictCode),

    PriorClaims3y        = prev.n,
    PriorEstimates3y     = ISNULL(prev.amt, 0),
    DaysSincePriorClaim  = DATEDIFF(DAY, prev.latest, c.ReportedAt),
    CoverRaised60d       = IIF(EXISTS (SELECT 1
                                       FROM dbo.Endorsement AS e
                                       WHERE e.PolicyId = c.PolicyId
                                         AND e.EndorsementType = 'COVER_UP'
                                         AND e.EndorsedAt >= DATEADD(DAY, -60, c.LossAt)
                                         AND e.EndorsedAt <  c.LossAt), 1, 0),
    RepairerVolume90d    = rep.n,
    IdentityCheckTier    = CASE WHEN p.LicenceVerified = 0 THEN 2
                                WHEN p.BirthCountry <> 'IE' THEN 1
                                ELSE 0 END,

    c.FraudConfirmed
FROM dbo.Claim AS c
INNER JOIN dbo.PolicyTerm AS p
        ON p.PolicyId = c.PolicyId
OUTER APPLY (SELECT COUNT(*) AS n, SUM(x.FnolEstimate) AS amt, MAX(x.ReportedAt) AS latest
             FROM dbo.Claim AS x
             WHERE x.CustomerId = c.CustomerId
               AND x.ReportedAt <  c.ReportedAt
               AND x.ReportedAt >= DATEADD(YEAR, -3, c.ReportedAt)) AS prev
OUTER APPLY (SELECT COUNT(*) AS n
             FROM dbo.Claim AS y
             WHERE y.RepairerId = c.RepairerId
               AND y.ReportedAt <  c.ReportedAt
               AND y.ReportedAt >= DATEADD(DAY, -90, c.ReportedAt)) AS rep;
