appt_id: Appointment identifier
patient_id: Patient identifier
booked_at: When the current slot was booked
appt_start: Scheduled start of the appointment
registered_on: Date the patient first registered with the practice
referral_date: Date of the referral that led to the booking
checkin_at: When the patient checked in at the desk or joined the video call
booking_channel: portal, app, phone or desk
reschedule_count: Times the appointment had been moved before the current slot was booked
visit_mode: clinic or video, as booked
distance: Road distance from home to the clinic, miles
travel_time: Estimated one-way drive from home to the clinic, seconds
slot_length: Booked length of the appointment, minutes
home_zip: Five-digit ZIP code of the patient's home
clinic_zip: Five-digit ZIP code of the clinic
forecast_rain: Rain forecast for the appointment day, issued two days before, mm
forecast_low: Minimum temperature forecast for the appointment day, issued two days before, degrees Fahrenheit
copay: Copay quoted at booking, USD
open_balance: Unpaid patient balance at booking, USD
has_mobile: 1 if a mobile number was on file at booking
has_email: 1 if an email address was on file at booking
portal_active: 1 if the patient had an active portal account at booking
re_group: Self-reported race and ethnicity (WH, BL, HI, AS, AI, OT)
no_show: 1 if the patient did not attend and did not cancel
