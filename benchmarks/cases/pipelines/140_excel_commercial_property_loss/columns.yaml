Risk Ref: Reference of the insured location and policy year.
Quote Date: Date the renewal is quoted and scored, before the policy year starts.
Client Since: Date the client first insured with the company.
Year Built: Calendar year the building was completed.
Roof Year: Calendar year the roof was last replaced, as known at quote.
Floor Area: Total floor area, square metres.
Sprinklered Area: Floor area protected by sprinklers, square feet.
Vacant Area: Unoccupied floor area at quote, square metres.
Storeys: Number of storeys.
Construction: Main construction type (Frame, Masonry, Steel, Concrete).
Building SI: Building sum insured, CAD.
Contents SI: Contents and stock sum insured, CAD.
BI SI: Business interruption sum insured, CAD.
Rebuild Rate: Benchmark rebuilding cost at quote, CAD per square metre.
Deductible: Deductible per loss, CAD.
Expiring Premium: Annual premium of the expiring policy, CAD.
Claims 5y: Number of claims at the location in the five years before Quote Date, under any insurer.
Incurred 5y: Cost of claims in the five years before Quote Date, valued at Quote Date, CAD.
Incurred PY: Cost of claims occurring in the policy year being quoted, valued at its end, CAD.
Hydrant Dist: Distance to the nearest hydrant, metres.
Station Dist: Road distance to the nearest fire station, km.
Floor Level: Height of the ground floor above sea level, metres.
Flood Level: Modelled 1-in-100-year flood height above sea level, metres.
Last Survey: Date of the last risk survey before Quote Date.
Recs Issued: Number of recommendations made at the last survey.
Recs Closed: Number of those recommendations completed by Quote Date.
Monitored Alarm: Y if there is a centrally monitored alarm, else N.
Owner Origin: National origin of the business owner (Canada or another country).
Large Loss: Target. 1 if claims in the policy year being quoted exceed CAD 50,000, else 0.
