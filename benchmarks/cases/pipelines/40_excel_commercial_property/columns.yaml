Risk Ref: Reference of the insured location.
Inception: Start date of the policy year. The risk is scored on this date.
Territory: Underwriting territory.
Occupancy Code: Four-digit class code for the trade carried on at the premises.
Construction: Construction type (Frame, Masonry, Steel, Concrete).
Year Built: Year the building was completed.
Roof Year: Year the roof was last replaced, as declared at inception.
Storeys: Number of storeys above ground.
Floor Area: Gross floor area, square feet.
Sprinklered Area: Floor area protected by sprinklers, square metres.
Vacant Area: Unoccupied floor area at inception, square feet.
Building Value: Building sum insured, dollars.
Contents Value: Contents and stock sum insured, dollars.
BI Value: Business interruption sum insured, dollars.
Rebuild Estimate: Surveyor's rebuilding cost from the last survey before inception, dollars.
Deductible: Deductible per loss, dollars.
Annual Sales: Sales at the location in the last financial year before inception, dollars.
Employees: Number of people employed at the location at inception.
Hydrant Distance: Distance to the nearest hydrant, feet.
Station Distance: Road distance to the nearest fire station, miles.
Floor Elevation: Height of the lowest floor above datum, feet.
Flood Elevation: Height of the 100-year flood level above datum, feet.
Alarm: Fire alarm type (Central, Local, None).
Last Survey: Date of the last risk survey before inception.
Recs Issued: Number of recommendations made at that survey.
Recs Closed: Number of those recommendations completed before inception.
Prior Claims: Number of claims in the years covered by the loss run supplied before inception.
Prior Paid: Amount paid on those claims as shown on the loss run, dollars.
Loss Run Years: Number of years covered by the loss run.
Owner Ethnicity: Ethnic group of the principal owner, from the voluntary diversity form.
Years Trading: Years the business had been trading at inception.
Adjuster Visits: Number of loss adjuster visits to the location during the policy year.
Large Loss: 1 if the location had a loss above 100,000 dollars during the policy year, else 0.
