appt_id: Appointment identifier.
patient_key: Pseudonymous patient identifier.
provider_key: Identifier of the clinician booked.
slot_start: Scheduled start of the appointment (UTC timestamp).
scored_at: Moment of prediction, 48 hours before slot_start (UTC timestamp).
booked_at: When the appointment was booked (UTC timestamp).
confirmed_at: When the patient confirmed by text or phone (UTC timestamp); null if never.
checkin_at: When the patient checked in at the front desk for this appointment (UTC timestamp); null if they did not come.
login_at: Start of a patient portal session (UTC timestamp).
visit_type: NEW, FOLLOW_UP or PROCEDURE, as booked.
booking_channel: PORTAL, PHONE or DESK.
reschedule_count: Number of times the appointment had been moved as of scoring.
slot_length_min: Booked length of the appointment, minutes.
distance_mi: Road distance from home to the clinic, miles.
drive_time_sec: Routing estimate of the one-way drive from home to the clinic, seconds.
transit_time_min: Routing estimate of the one-way public transport trip from home to the clinic, minutes.
copay_usd: Copay quoted at booking, US dollars.
balance_due_cents: Unpaid patient balance as of scoring, US cents.
forecast_precip_mm: Precipitation for the visit day in the latest forecast issued before scoring, millimetres.
forecast_low_f: Low temperature for the visit day in the latest forecast issued before scoring, degrees Fahrenheit.
mobile_on_file: True if a mobile number was on record at booking.
race_ethnicity: Patient's self-reported race and ethnicity.
no_show: Target; 1 if the patient did not attend, else 0; recorded by the end of the visit day.
