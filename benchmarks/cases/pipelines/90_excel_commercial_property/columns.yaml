Risk Ref: Reference of the insured location
Quote Date: Date the risk is quoted and scored
Survey Date: Date of the last risk survey before the quote
Year Built: Year the building was completed
Roof Year: Year the roof was last replaced, as stated at quote
Building SI: Building sum insured, CAD
Contents SI: Contents and stock sum insured, CAD
BI SI: Business interruption sum insured, CAD
Rebuild Cost: Surveyor estimate of the cost to rebuild, CAD
Deductible: Deductible requested, CAD
Floor Area: Total floor area, square metres
Sprinklered Area: Floor area protected by sprinklers, square feet
Vacant Area: Floor area unoccupied at quote, square metres
Storeys: Number of floors
Construction: Main construction type (Frame, Masonry, Steel, Concrete)
Alarm: Fire alarm type (None, Local, Monitored)
Hydrant Dist: Distance to the nearest hydrant, metres
Station Dist: Road distance to the nearest fire station, kilometres
Floor Elev: Ground floor elevation above sea level, metres
Flood Elev: Mapped 100-year flood level above sea level, metres
Recs Made: Recommendations made at the last survey before the quote
Recs Closed: Survey recommendations completed by the quote date
Prior Claims: Claims reported in the five years before the quote
Prior Paid: Amount paid up to the quote date on claims from the five years before it, CAD
Prior Premium: Premium paid over the five years before the quote, CAD
Adjuster Fees: Loss adjuster fees on claims in the policy year being quoted, CAD
Owner Ethnicity: Ethnic group of the business owner, from the supplier diversity form
Large Loss: Target; 1 if the location had a loss above CAD 50,000 in the policy year being quoted
