select
    id as application_id,
    merchant_id,
    decided_at::date as decision_date,
    incorporated_on,
    sector,
    requested_amount,
    factor_rate,
    holdback_pct / 100.0 as holdback,
    declared_turnover,
    premises_rent,
    ccj_count,
    director_nationality,
    written_off
from {{ source('lending', 'applications') }}
where funded
