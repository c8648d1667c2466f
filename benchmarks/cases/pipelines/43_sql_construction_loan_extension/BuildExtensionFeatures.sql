-- SQL Server 2019
-- Residential construction book: will the loan need a maturity extension?
-- Each loan is observed once, at its mid-term review (ReviewDate).
SET NOCOUNT ON;
DROP TABLE IF EXISTS risk.ExtensionFeatures;

SELECT
      L.LoanNumber
    , LoanToCost           = L.CommitmentAmt / NULLIF(L.BudgetAmt, 0)
    , LoanToValue          = L.CommitmentAmt / NULLIF(L.AsCompletedValue, 0)
    , CostPerSqFt          = L.BudgetAmt / NULLIF(L.FloorAreaSqFt, 0)
    , FloorAreaRatio       = L.FloorAreaSqFt / NULLIF(L.LotArea * 43560.0, 0)
    , OriginalTermMonths   = DATEDIFF(MONTH, L.CloseDate, L.OriginalMaturityDate)
    , AllInRatePct         = L.IndexRate + L.Margin
    , LiquidityCover       = L.GuarantorLiquidity / NULLIF(L.CommitmentAmt, 0)
    , ContingencyUsedShare = L.ContingencyUsedAmt / NULLIF(L.ContingencyAmt, 0)
    , ReserveRunwayMonths  = L.InterestReserveBal / NULLIF(D.Funded * L.IndexRate / 1200.0 + D.Funded * L.Margin / 120000.0, 0)
    , PresoldShare         = 1.0 * L.UnitsPresold / NULLIF(L.UnitCount, 0)
    , IsFixedPrice         = IIF(L.ContractType = 'FIXED', 1, 0)
    , IsWinterStart        = IIF(MONTH(L.CloseDate) IN (12, 1, 2), 1, 0)
    , GuarantorStability   = CASE WHEN L.GuarantorMaritalStatus = 'M' AND L.GuarantorScore >= 700 THEN 2
                                  WHEN L.GuarantorScore >= 700 THEN 1
                                  ELSE 0 END
    , FundedShare          = ISNULL(D.Funded, 0) / NULLIF(L.CommitmentAmt, 0)
    , DrawCount            = D.Draws
    , DaysSinceDraw        = DATEDIFF(DAY, D.LastDraw, L.ReviewDate)
    , PctCompleteAtReview  = I.PctComplete
    , ScheduleGap          = I.PctComplete / 100.0
                             - 1.0 * DATEDIFF(DAY, L.CloseDate, I.InspectionDate)
                                   / NULLIF(DATEDIFF(DAY, L.CloseDate, L.OriginalMaturityDate), 0)
    , OverfundingGap       = ISNULL(D.Funded, 0) / NULLIF(L.CommitmentAmt, 0) - I.PctComplete
    , OpenDefects          = I.DefectCount
    , OpenLiens            = (SELECT COUNT(*)
                              FROM cl.Lien AS N
                              WHERE N.LoanNumber = L.LoanNumber
                                AND N.LienFiledDate < L.ReviewDate
                                AND (N.LienReleasedDate IS NULL OR N.LienReleasedDate >= L.ReviewDate))
    , BuilderPriorLoans    = B.Loans
    , BuilderPriorAvgSize  = B.AvgSize
    , RunwayDays           = DATEDIFF(DAY, L.ReviewDate, L.CurrentMaturityDate)
    , L.WasExtended
INTO risk.ExtensionFeatures
FROM cl.Loan AS L
OUTER APPLY (
    SELECT Funded = SUM(X.DrawAmt), Draws = COUNT(*), LastDraw = MAX(X.FundedDate)
    FROM cl.Draw AS X
    WHERE X.LoanNumber = L.LoanNumber AND X.FundedDate < L.ReviewDate
) AS D
OUTER APPLY (
    SELECT TOP (1) X.PctComplete, X.DefectCount, X.InspectionDate
    FROM cl.Inspection AS X
    WHERE X.LoanNumber = L.LoanNumber AND X.InspectionDate < L.ReviewDate
    ORDER BY X.InspectionDate DESC
) AS I
OUTER APPLY (
    SELECT Loans = COUNT(*), AvgSize = AVG(X.CommitmentAmt)
    FROM cl.Loan AS X
    WHERE X.BuilderID = L.BuilderID AND X.CloseDate < L.CloseDate
) AS B
WHERE L.OriginalMaturityDate < '20240701';
