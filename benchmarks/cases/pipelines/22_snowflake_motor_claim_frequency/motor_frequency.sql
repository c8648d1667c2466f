/* Private motor frequency model (EU book).
   Grain: policy term. Rated at term_start. */
create or replace transient table pricing.motor_frequency_features as

with terms as (
    select * from policy.motor_terms
    qualify row_number() over (partition by term_id order by loaded_at) = 1
),

claim_history as (
    select
        t.term_id,
        count_if(c.reported_date < t.term_start
                 and c.loss_date >= dateadd(year, -3, t.term_start))         as n_3y,
        count_if(c.reported_date < t.term_start and c.peril = 'GLASS'
                 and c.loss_date >= dateadd(year, -3, t.term_start))         as n_glass,
        count_if(c.peril = 'THEFT'
                 and c.loss_date >= dateadd(year, -5, t.term_start))         as n_theft,
        sum(iff(c.reported_date < t.term_start, c.initial_reserve, 0))       as reserved,
        max(iff(c.reported_date < t.term_start, c.loss_date, null))          as last_loss
    from terms t
    left join claims.motor_claims c on c.policy_no = t.policy_no
    group by 1
)

select
    t.term_id,
    datediff(month, t.licence_date, t.term_start) / 12            as years_licensed,
    iff(datediff(day, t.licence_date, t.term_start) < 730, 1, 0)  as is_new_licence,
    datediff(month, t.first_registered, t.term_start) / 12        as vehicle_age_years,
    t.engine_kw / nullif(t.kerb_weight / 1000, 0)                 as kw_per_tonne,
    ln(greatest(t.vehicle_value, 1))                              as log_vehicle_value,
    div0(t.voluntary_excess + t.compulsory_excess, t.vehicle_value) as excess_to_value,
    least(t.ncd_years, 9)                                         as ncd_capped,
    t.declared_distance / 1000                                    as declared_thousand_km,
    t.odometer / nullif(vehicle_age_years, 0)                     as historic_km_per_year,
    t.tracked_distance / nullif(t.declared_distance, 0)           as tracked_to_declared,
    100 * t.harsh_brakes / nullif(t.tracked_distance * 1.609344, 0) as harsh_brakes_per_100km,
    t.night_minutes / nullif(t.driving_hours * 60, 0)             as night_share,
    t.tracked_distance * 1.609344 / nullif(t.driving_hours, 0)    as mean_speed_kmh,
    decode(t.overnight_parking, 'GARAGE', 0, 'DRIVE', 1, 'STREET', 2) as parking_exposure,
    iff(t.use_class in ('BUSINESS', 'COURIER'), 1, 0)             as is_business_use,
    zeroifnull(h.n_3y)                                            as claims_3y,
    zeroifnull(h.n_glass)                                         as glass_claims_3y,
    zeroifnull(h.n_theft)                                         as theft_claims_5y,
    ln(1 + zeroifnull(h.reserved))                                as log_prior_reserves,
    datediff(day, h.last_loss, t.term_start)                      as days_since_last_loss,
    t.penalty_points * iff(t.title_sex = 'M', 1.25, 1.0)          as conviction_load,
    (t.occupation_code + t.industry_code) / 2                     as employment_index,
    avg(t.claim_count) over (partition by t.broker_id)            as broker_quality,
    datediff(day, t.quote_date, t.term_start)                     as quote_lead_days,
    t.named_drivers + 1                                           as total_drivers,
    t.claim_count
from terms t
left join claim_history h on h.term_id = t.term_id;
