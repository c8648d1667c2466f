appt_id: Appointment identifier
patient_id: Pseudonymised patient identifier
clinic_id: Clinic site identifier
booked_ts: When the appointment was booked
slot_start_ts: Scheduled start of the appointment
score_ts: When the prediction is made, 48 hours before the scheduled start
slot_length: Scheduled length of the appointment, minutes
visit_kind: NEW, FOLLOW_UP or PROCEDURE
referral_ts: When the referral was received
copay_due: Copay quoted at booking, USD
checkin_ts: When the patient checked in at the front desk for this appointment
past_visit_ts: Scheduled start of an appointment in the visit log
past_visit_status: How the logged appointment ended (SEEN, MISSED, LATE_CANCEL)
status_recorded_ts: When the status was written to the visit log
sent_ts: When the reminder was sent
reply_ts: When the patient replied to the reminder
reply_code: CONFIRM, CANCEL or OTHER
profile_ts: When the daily patient snapshot was taken
travel_distance: Road distance from home to the usual clinic, miles
transit_time: One-way journey time from home to the usual clinic, from the routing service, seconds
portal_login_ts: Latest patient portal login as of the snapshot
active_meds: Number of active prescriptions as of the snapshot
chronic_conditions: Number of chronic conditions on the problem list as of the snapshot
open_balance: Unpaid patient balance as of the snapshot, USD
ethnic_group: Self-reported race and ethnicity (WHITE, BLACK, HISP, ASIAN, OTHER)
forecast_for_date: Day to which the weather forecast applies
forecast_precip: Daily precipitation as forecast 72 hours ahead, mm
forecast_low: Daily minimum temperature as forecast 72 hours ahead, degrees Celsius
no_show: 1 if the patient neither attended nor cancelled this appointment, else 0
