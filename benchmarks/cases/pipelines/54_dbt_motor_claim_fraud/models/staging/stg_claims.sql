select
    claim_id,
    policy_id,
    customer_id,
    repairer_id,
    loss_ts as loss_at,
    fnol_ts as reported_at,
    cause_cd as cause_code,
    fnol_estimate as estimate,
    odometer_at_loss,
    police_ref is not null as has_police_ref,
    witness_cnt as witnesses,
    injured_cnt as injured,
    occupant_cnt as occupants,
    closed_ts as closed_at,
    settled_amt as settled_amount,
    fraud_confirmed
from {{ source('claims_core', 'claim') }}
