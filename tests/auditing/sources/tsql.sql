SET NOCOUNT ON
DECLARE @AsOfDate date = '2024-12-31'
IF OBJECT_ID('tempdb..#base') IS NOT NULL DROP TABLE #base
SELECT l.[loan_id], l.[income], l.[payment], l.[sex], l.[customer_id],
  ok_dti = CONVERT(float, l.[debt]) / NULLIF(l.[income], 0),
  DATEDIFF(day, l.opened, @AsOfDate) AS ok_tenure,
  IIF(DATEPART(weekday, l.app_date) IN (1, 7), 1, 0) AS ok_weekend,
  ISNULL(z.amount, 0) AS ok_last_amount
INTO #base
FROM dbo.loans l WITH (NOLOCK)
OUTER APPLY (SELECT TOP 1 t.amount FROM dbo.txns t
  WHERE t.customer_id = l.customer_id AND t.txn_at < l.app_date ORDER BY t.txn_at DESC) z
GO
UPDATE b SET unit_free = b.income - b.payment FROM #base b;
INSERT INTO dbo.features (loan_id, ok_doubled, sex_code)
SELECT loan_id, ok_dti * 2, CASE sex WHEN N'F' THEN 1 ELSE 0 END FROM #base
GO
