select
    *,
    avg(gbx_oil_temp) {{ day_window(6) }} as oil_t_7,
    avg(gbx_oil_temp) {{ day_window(89) }} as oil_t_90,
    avg(vib_rms) {{ day_window(7, 7) }} as vib_15,
    max(vib_rms) {{ day_window(29) }} as vib_hi_30,
    sum(trip_count) {{ day_window(29) }} as trips_30,
    sum(run_hours) {{ day_window(29) }} as run_30,
    sum(debris_count) {{ day_window(13) }} as debris_14
from {{ source('ops', 'scada_daily') }}
