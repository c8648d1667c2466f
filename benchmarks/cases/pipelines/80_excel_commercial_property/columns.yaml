Risk Ref: Reference of the insured location and policy term.
Inception Date: Start of the policy term; the risk is scored on this date.
Year Built: Calendar year of construction.
Roof Year: Calendar year the roof was last replaced before inception.
Construction Class: ISO construction class, 1 (frame) to 6 (fire resistive).
Occupancy Code: Four-digit code identifying the type of business at the premises.
Floor Area: Total floor area, square feet.
Sprinklered Area: Floor area protected by sprinklers, square metres.
Storeys: Number of floors.
Building Value: Building sum insured, USD.
Contents Value: Contents and stock sum insured, USD.
BI Value: Business interruption sum insured, USD.
Revenue: Revenue at the location in the last full year before inception, thousands of USD.
Deductible: Deductible per loss, USD.
Expiring Premium: Annual premium of the previous term, USD.
Prior Claims: Number of claims in the five years before inception.
Prior Paid: Amount paid, as at inception, on claims in the five years before inception, USD.
Term Incurred: Incurred losses during this policy term, valued at expiry, USD.
Station Distance: Road distance to the nearest fire station, miles.
Hydrant Distance: Distance to the nearest hydrant, feet.
Floor Elevation: Height of the ground floor above datum, feet.
Flood Elevation: Height of the 100-year flood above the same datum, metres.
Last Survey: Date of the latest risk survey before inception.
Recs Issued: Number of recommendations made at that survey.
Recs Closed: Number of those recommendations completed before inception.
Alarm: Fire alarm at inception (Central, Local, None).
Owner Religion: Religion of the business owner, from the voluntary diversity questionnaire.
Years Trading: Time the business had been operating at inception, years.
Large Loss: Target; 1 if incurred losses in the policy term exceeded USD 50,000, else 0.
