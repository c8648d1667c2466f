-- Home claim frequency model. One row per policy term, rated at inception.
CREATE OR ALTER VIEW pricing.vw_HomeFeatures AS
WITH terms AS (
  SELECT p.*,
    AVG(CAST(p.HadClaim AS float)) OVER (PARTITION BY p.PostcodeSector) AS SectorRate
  FROM dbo.PolicyTerm AS p
)
SELECT t.TermId, t.HadClaim,
  YEAR(t.InceptionDate) - t.YearBuilt AS BuildingAge,
  DATEDIFF(day, t.RoofReplacedDate, t.InceptionDate) / 365.25 AS RoofAgeYears,
  DATEDIFF(month, t.CustomerSince, t.InceptionDate) AS TenureMonths,
  LOG(1 + t.BuildingsSI) AS LogSumInsured,
  t.BuildingsSI / NULLIF(t.RebuildCost, 0) AS CoverAdequacy,
  t.ContentsSI / NULLIF(t.Bedrooms, 0) AS ContentsPerBedroom,
  t.RebuildCost / NULLIF(t.FloorArea * 0.092903, 0) AS RebuildPerSqm,
  t.FloorArea / NULLIF(t.PlotArea, 0) AS FloorToPlotRatio,
  ISNULL(t.VoluntaryExcess, 0) + t.CompulsoryExcess AS [TotalExcess],
  IIF(t.HasAlarm = 1, 1, 0) + IIF(t.HasDeadlocks = 1, 1, 0) AS SecurityScore,
  t.GroundElevation - t.FloodLevel AS FloodFreeboard,
  IIF(t.RiverDistance / 1000.0 < 0.5, 1, 0) AS NearRiver,
  CASE WHEN t.Salutation IN ('Mrs', 'Ms', 'Miss') THEN 'A' ELSE 'B' END AS HolderSegment,
  CASE WHEN t.UnoccupiedDays > 30 THEN 1 ELSE 0 END AS OftenVacant,
  t.SectorRate AS AreaRiskIndex,
  c.N AS ClaimCount5y,
  DATEDIFF(day, c.Latest, t.InceptionDate) AS DaysSinceClaim,
  s.ConditionGrade AS SurveyGrade
FROM terms AS t
OUTER APPLY (
  SELECT COUNT(*) AS N, MAX(cl.ReportedDate) AS Latest
  FROM dbo.Claim AS cl
  WHERE cl.PropertyId = t.PropertyId
    AND cl.ReportedDate >= DATEADD(year, -5, t.InceptionDate)
    AND cl.ReportedDate < t.InceptionDate
) AS c
OUTER APPLY (
  SELECT TOP (1) sv.ConditionGrade
  FROM dbo.Survey AS sv
  WHERE sv.PropertyId = t.PropertyId AND sv.SurveyDate < t.ExpiryDate
  ORDER BY sv.SurveyDate DESC
) AS s;
