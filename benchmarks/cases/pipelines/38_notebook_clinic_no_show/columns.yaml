appt_id: Appointment identifier.
patient_id: Pseudonymised patient number, issued at random.
clinic_id: Clinic identifier.
booked_at: Date and time the appointment was booked.
appt_at: Scheduled start date and time.
referred_on: Date of the referral that led to the booking.
registered_on: Date the patient first registered with the service.
slot_minutes: Scheduled length of the slot, minutes.
visit_type: Visit type as booked (new, follow_up, procedure).
modality: Mode as booked (in_person, video, phone).
booking_channel: How the booking was made (portal, phone, desk, letter).
prior_reschedules: Number of times the appointment had been moved before this booking was made.
distance_km: Road distance from home to the clinic, km.
travel_time: Estimated one-way journey time from home to the clinic, seconds.
copay: Patient charge quoted at booking, dollars.
balance_due: Patient's unpaid balance at the time of booking, dollars.
sms_opt_in: 1 if the patient had agreed to text reminders at the time of booking, else 0.
last_portal_login: Patient's most recent portal login before the booking; blank if never.
active_conditions: Number of long-term conditions on the problem list at booking.
active_meds: Number of repeat medicines at booking.
clinic_slots: Number of slots in the clinic's template for the appointment day.
slots_taken: Number of those slots already filled when this booking was made.
religion: Religion recorded at registration (free text, lower case).
reminders_delivered: Number of reminders delivered between booking and the appointment time.
no_show: 1 if the patient neither attended nor cancelled, else 0; recorded by the end of the appointment day.
