visit_id: Visit identifier.
booked_on: Date the appointment was booked; the prediction is made then.
appointment_at: Date and time of the slot chosen at booking.
registered_on: Date the donor enrolled.
last_donation_on: Date of the last completed donation before booking.
last_volume_ml: Volume collected at the last completed donation, mL.
hb_prev1: Haemoglobin at the last completed donation before booking, g/dL.
hb_prev2: Haemoglobin at the donation before that, g/dL.
hb_prev3: Haemoglobin at the third most recent donation, g/dL.
hb_enrolment: Venous haemoglobin from the enrolment blood count, g/L.
hb_screen: Finger-prick haemoglobin taken on arrival at this visit, g/dL.
ferritin: Latest serum ferritin reported before booking, micrograms per litre.
ferritin_on: Sample date of that ferritin result.
weight: Body weight on the donor record at booking, kg.
height: Height on the donor record at booking, cm.
iron_dose_mg: Elemental iron taken on each supplement day, mg, from the booking questionnaire; 0 if none.
iron_days_per_week: Days per week an iron supplement is taken, from the booking questionnaire.
red_meat_meals: Meals with red meat per week, from the booking questionnaire.
religion: Religion given on the equality monitoring form.
lifetime_donations: Completed donations before booking.
donations_24m: Completed donations in the 24 months before booking.
earlier_deferrals: Number of the donor's visits before booking that ended in deferral for any reason.
blood_group: ABO and RhD group, e.g. O-, A+.
venue_id: Identifier of the booked venue.
venue_altitude: Venue height above sea level, metres.
deferred_low_hb: Target. 1 if the donor was deferred at this visit for low haemoglobin, else 0.
