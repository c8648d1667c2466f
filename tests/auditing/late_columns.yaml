# Model-labelled descriptions, under the cut-off and the target `y` of their table.
# Those under `open` are late too, and are only shown to be in doubt.
- columns:
    app_date: Date the application was received and decisioned
    y: 1 if the loan went 90 days past due within 24 months of funding
  late:
  - Delinquency bucket in the servicing system as of the most recent month end
  - Current outstanding principal on this loan
  - Number of collection calls made on this loan
  - Total interest paid on the loan to date
  - Worst arrears status in the 24 months after funding
  - Months on book at the data pull
  - Whether the loan was later restructured
  - Number of instalments missed in the first year of the loan
  - Loan status today (open, paid off, charged off)
  - Bureau score from the latest quarterly refresh
  known:
  - Current monthly rent stated by the applicant
  - Latest bureau score available at application
  - Number of collection accounts on the bureau report
  - Year-to-date earnings on the latest payslip
  - Worst arrears status in the 24 months before the application
  - Months at current address
  - Net profit in the latest filed accounts
  - Current balance of the applicant's other loans
  - Interest rate for the first year of the loan
  - Total monthly repayments after consolidation
- columns:
    inception: Start date of the policy year. The risk is scored on this date
    y: 1 if a claim above 50000 occurred during the policy year
  late:
  - Number of engineer call-outs during the policy year
  - Mid-term adjustments processed in the policy year
  - Premium earned by the end of the policy year
  - Audited payroll, established after expiry
  - Miles actually driven over the policy year, from telematics
  - Whether the policy was cancelled mid-term
  - Reserve on open claims at the latest valuation
  - Number of hail days at the site in the policy year
  - Whether the policy renewed at the end of the year
  - Endorsements added since inception
  known:
  - Number of claims in the prior policy year
  - Sum insured for the policy year
  - Declared mileage for the policy year
  - Deductible in force during the policy year
  - Premium written for the policy year
  - Score from the latest survey before inception
  - Number of vehicles covered in the policy year
  - Current market value of the building, as stated on the proposal
  - Years since the roof was last replaced
  - Premium after the no-claims discount
- columns:
    arrived_at: Time of arrival at the emergency department; the model runs at triage
    y: 1 if the patient was admitted to intensive care during this visit
  late:
  - Principal diagnosis coded after the visit ended
  - Disposition at the end of the visit
  - Number of imaging studies ordered during this visit
  - Peak lactate over the encounter
  - Final diagnosis
  - DRG assigned for billing
  open:
  - Time from arrival to first antibiotic dose, minutes
  known:
  - Heart rate at triage
  - Number of visits in the last 12 months
  - Current medications reported by the patient
  - Minutes from symptom onset to arrival
  - Patients in the waiting room on arrival
  - Most recent HbA1c on record
  - Oxygen given in the ambulance
  - Chief complaint for this visit
  - Days since the last discharge
  - Blood sugar two hours after eating, self-reported
  late but not found:
  - Total minutes spent in the department
  - Days on a ventilator
  - Pain score on leaving the department
- columns:
    cast_on: Date of the pour
    y: Compressive strength 28 days after casting, MPa
  late:
  - Strength of the cores at 7 days
  - Mean curing temperature over the 28 days after casting
  - Peak core temperature in the 72 hours following the pour
  - Shrinkage measured at 56 days
  - Rainfall in the week after the pour
  known:
  - Specified strength at 28 days
  - Slump measured on delivery
  - Target 28-day strength of the mix design
  - Air temperature at the pour
  - Cement strength at 28 days from the mill certificate
  - Slump after adding the plasticiser
  late but not found:
  - Density of the hardened cylinder at testing
- comment: One row per work order, scored when the order is raised.
  columns:
    raised_at: Time the work order was raised
    closed_at: Time the work order was closed
    y: 1 if the repair overran its service level
  late:
  - Root cause entered by the technician on completion
  - Actual cost of the repair
  - Parts consumed on the job
  - Number of times the order was reassigned before it was closed
  - Downtime until the asset was returned to service
  - Customer rating given after the job
  - Labour hours booked between raising and closing the order
  known:
  - Estimated cost of the repair
  - Open orders on the asset when this one was raised
  - Actual cost of the previous repair
  - Running hours since the last overhaul
  - Motor current at the last reading
  - Final drive ratio
  - Priority set by the dispatcher when the order is raised
- columns:
    snapshot_date: Month end at which the account is scored
    y: 1 if the account is charged off in the 6 months after the snapshot
  late:
  - Payments received over the six-month outcome period
  - Balance at the end of the following quarter
  - Account status as it stands now, not as at the snapshot
  - Credit limit, current value only (no history is kept)
  - Highest balance over the entire life of the account, including later months
  - Days until the next missed payment
  - Recovery agency to which the account was eventually sent
  known:
  - Current balance
  - Payments received in the month
  - Lifetime fees to date
  - Latest behaviour score
  - Days until the promotional rate ends
  - Balance after the month's interest is posted
  - Number of times the limit was raised since opening
- columns:
    decided_on: Date of the credit decision
    y: 1 if the borrower is 60 days past due within 12 months of drawdown
  late:
  - Number of direct debits returned since drawdown
  - Hardship flag, set by the servicing team during the life of the loan
  - Amount prepaid in the first six months on book
  - Arrears at month 3 on book
  - Outstanding balance when the dataset was built
  - Most recent behavioural score, refreshed monthly
  - Reason the account was closed
  - Proceeds from the sale of the repossessed vehicle
  - Number of dunning letters sent for this loan
  known:
  - Number of direct debits returned in the 90 days of bank statements supplied
  - Amount of this loan
  - Fees added to the loan
  - Total interest over the term, per the offer
  - Number of guarantors on this loan
  - Balance of the existing loan being refinanced
  - Days between the first enquiry and the decision
  - Turnover in the most recent financial year
  - Current ratio from the filed accounts
  - Number of hard searches in the last six months
  late but not found:
  - Whether a payment holiday was granted after the loan went live
- columns:
    fnol_at: Date and time of first notice of loss; the claim is triaged and scored at this point
    y: 1 if the claim ends up in litigation
  late:
  - Total indemnity paid on the claim
  - Current case reserve
  - Number of adjuster notes written over the life of the claim
  - Liability percentage as finally determined
  - Salvage recovered after the vehicle was sold
  - Whether the claim was reopened
  - Claim status at the time the extract was run
  - Medical bills submitted in the 90 days after notification
  open:
  - Days from notification to settlement
  known:
  - Days from the accident to notification
  - Number of vehicles involved in the claim
  - Number of injured parties reported on the claim
  - Whether the car was drivable after the collision
  - Amount claimed on the first notice
  - Claims paid on the policy to date
  - Whether police attended following the accident
  - Initial reserve on the claim
  - Days between policy start and the loss
  - Actual cash value of the vehicle
  late but not found:
  - Repair invoice total, received once the work is finished
- columns:
    assessed_on: Date of the pre-operative assessment; risk is predicted at this visit
    surgery_on: Scheduled date of surgery
    y: 1 if a complication occurs within 30 days of surgery
  late:
  - Blood loss during the operation, mL
  - Units of red cells transfused intraoperatively
  - Haemoglobin on post-operative day 1
  - Actual duration of surgery, skin to skin
  - Length of hospital stay
  - Minutes in the recovery room
  - Discharge destination
  - Lowest blood pressure under anaesthesia
  known:
  - Booked duration of the operation
  - Number of previous operations
  - Haemoglobin at the assessment
  - Type of anaesthesia planned for the procedure
  - Days from the assessment to the scheduled surgery
  - History of post-operative nausea
  - Current smoker
  - Number of procedures listed for the operation
  - Heart rate after a six-minute walk
  - Complexity grade of the procedure
  late but not found:
  - Whether the procedure was converted to open
  - Wound class as recorded by the surgeon at the end of the case
- columns:
    departed_at: Time the truck leaves the depot; the prediction is made at dispatch
    y: 1 if the delivery arrives more than 30 minutes late
  late:
  - Fuel used on the trip
  - Average speed over the journey
  - Number of harsh braking events en route
  - Actual arrival time
  - Odometer at the end of the trip
  open:
  - Tolls paid between departure and arrival
  known:
  - Planned distance of the trip
  - Fuel in the tank at departure
  - Number of stops on the trip
  - Driver's hours in the last 7 days
  - Average speed on this route over the past year
  - Weight loaded for the trip
  - Minutes spent loading at the depot
  late but not found:
  - Minutes spent waiting at the customer's dock
- columns:
    week_start: Monday on which the forecast is issued
    y: Number of pump trips during the week
  late:
  - Hours run during the week
  - Mean vibration over that week
  - Work orders raised in the same week
  - Oil level at the end of the week
  known:
  - Hours run during the previous week
  - Forecast rainfall during the week
  - Oil level at the start of the week
  - Public holidays during the week
  - Cumulative starts to date
  - Latest vibration reading
  late but not found:
  - Energy consumed in the week being predicted
  - Findings of the teardown carried out after the trip
- columns:
    quote_date: Date the renewal quote is produced and scored
    y: 1 if the customer does not renew
  late:
  - Calls to the retention team after the quote was sent
  - Discount granted in negotiation following the quote
  - Policy status as of today
  known:
  - Claims paid during the current term
  - Mid-term changes made on the expiring policy
  - Current annual premium
  - Days between the quote and the renewal date
  - Calls to the service centre in the 12 months to the quote
  - Premium paid to date on the policy
  - Price change from the current premium to the quote
  late but not found:
  - Premium actually paid for the renewed term
  - Reason given for leaving
  - Days between the quote and the customer's response
  - Competitor the customer moved to
- columns:
    opened_on: Date the card account was approved and scored
    y: 1 if the account charges off within 18 months of approval
  late:
  - Cash advances taken in the 90 days after approval, dollars
  - Number of over-limit fees charged on the account to date
  - Utilisation six months after the account was opened
  - Paperless billing flag, as currently held in the customer master
  - Times the customer called collections over the life of the account
  - Balance transferred in the first 60 days after opening
  known:
  - Credit line assigned at approval
  - Revolving utilisation on the bureau report
  - Number of accounts opened in the last 6 months
  - Promotional rate for the first 12 months
  - Current employer's industry
  - Balance transfer requested with the application
  - Months since the most recent delinquency
  - Annual fee on the account
  late but not found:
  - Credit line as of the latest statement
  - Date of the first missed payment on this account
- columns:
    effective_date: Effective date of the workers' compensation policy; the account is priced on this date
    y: Incurred losses for accidents in the policy period
  late:
  - Payroll found at the premium audit after the policy expired
  - Safety inspections carried out during the policy period
  - Number of lost-time injuries in the policy period
  - Headcount at the end of the policy period
  - Days the policy was actually in force
  known:
  - Estimated payroll for the policy period
  - Lost-time injuries in the three years before the effective date
  - Experience modifier effective for the policy period
  - Length of the policy period, months
  - Number of locations on the policy
  - Audited payroll of the prior period
  - Days between the quote and the effective date
  - Schedule credit given on the policy
  late but not found:
  - Return premium refunded on cancellation
  - OSHA citations issued between the effective date and expiry
  - Experience modifier for the following year
- columns:
    discharge_ts: Time of discharge; when the model is run
    y: 1 if the patient is readmitted within 30 days of discharge
  late:
  - Prescriptions filled in the week after going home
  - Home nursing visits received after leaving hospital
  - Outcome of the 48-hour post-discharge phone call
  - Emergency visits within 30 days of discharge
  - Diagnosis on the readmission
  known:
  - Whether a follow-up appointment was booked
  - Medicines given during the stay
  - Length of stay, days
  - Last sodium before discharge
  - Final diagnosis
  - Discharge destination
  - Days from surgery to discharge
  - Home nursing arranged for after discharge
  late but not found:
  - Whether the patient attended the follow-up clinic appointment
  - Days until the patient was next seen by a GP
  - Vital status at the end of the study
- columns:
    randomised_on: Date of randomisation; baseline for the prediction
    y: 1 if the participant drops out before week 52
  late:
  - Number of adverse events reported during the trial
  - HbA1c at week 12
  - Weight change from baseline to week 26
  - Visits missed after randomisation
  - Reason for withdrawal
  known:
  - HbA1c at baseline
  - Weight change during the run-in period
  - Dose assigned at randomisation
  - Years since diagnosis
  - Number of visits required by the protocol
  - Glucose 2 hours after the load, at screening
  late but not found:
  - Share of doses taken over the treatment period
- columns:
    inspected_on: Date of the inspection at which the pipe is scored
    y: 1 if the pipe bursts in the 24 months after the inspection
  late:
  - Leaks repaired in the 24 months after the inspection
  - Wall thickness found at the following inspection
  - Cost of repairing the burst
  - Condition grade in the asset register today
  - Pressure transients logged since the inspection
  - Customers cut off when the pipe burst
  - Year in which the pipe was subsequently replaced
  known:
  - Wall thickness measured during the inspection
  - Leaks repaired since installation
  - Bursts in the 24 months before the inspection
  - Burst pressure rating of the pipe
  - Wall loss between the previous inspection and this one
  - Defects found on the inspection
  - Recommended interval until the next inspection
- columns:
    started_at: Start time of the production batch. Quality is predicted at this moment
    y: 1 if the batch fails final quality control
  late:
  - Peak reactor temperature during the batch
  - Yield at the end of the batch
  - Number of alarms raised while the batch was running
  - Viscosity sampled 2 hours into the batch
  known:
  - Temperature setpoint for the batch
  - Size of the batch, kg
  - Purity of the raw material used in the batch
  - Hours since the reactor was last cleaned
  - Yield of the previous batch
  - Number of ingredients in the batch
  - Operator on duty at the start of the batch
  late but not found:
  - Moisture of the finished product
  - Rework hours booked after quality control
  - Total run time of the batch
- columns:
    ordered_at: Time the order was placed and screened
    y: 1 if the order is charged back within 120 days of the order
  late:
  - Whether the customer disputed the charge afterwards
  - Manual review verdict, entered after the order was screened
  - Support contacts in the 30 days following the order
  - Customer's lifetime order count as of the data extract
  open:
  - Days from order to delivery
  known:
  - Number of items in the order
  - Amount paid for the order
  - Discount codes used on the order
  - Minutes from login to order
  - Card attempts made during checkout
  - Days from order to the promised delivery
  late but not found:
  - Refunds issued against this order
- columns:
    submitted_at: Timestamp at which the merchant's advance request was submitted and scored
    y: 1 if the advance is written off within 9 months of funding
  late:
  - Card sales processed in the three months after funding
  - Number of failed debits during the repayment period
  - Balance outstanding at the latest month end
  - Account status in the CRM at the time of export
  - Whether the merchant later took a top-up
  - Amount recovered by the agency after write-off
  open:
  - Remittances collected between funding and payoff
  - Days from funding to the first failed debit
  known:
  - Card sales in the three months before the request
  - Balance of other advances at submission
  - Share of daily sales to be remitted after funding
  - Length of the repayment period, months
  - Closing balance on the latest bank statement provided
  - Days from first contact to submission
  - Chargebacks during the last quarter
  - Years trading to date
- columns:
    cover_start: First day of cover. The pet is rated on this date
    y: 1 if a claim is paid during the cover year
  late:
  - Vet visits during the cover year
  - Helpline calls made while the policy was in force
  - Weight recorded at the check-up six months into the policy
  - Premium instalments missed in the cover year
  - Latest weight on file, updated whenever the vet reports one
  open:
  - Number of address changes between the start of cover and renewal
  known:
  - Vet visits in the year before cover
  - Annual limit for the cover year
  - Waiting period after the start of cover, days
  - Age of the pet at the end of the cover year
  - Co-payment share during the cover year
  - Weight given by the owner on the proposal
  - Number of pets on the policy
  late but not found:
  - Total vet fees reimbursed for the cover year
- columns:
    admit_time: Time of admission to the ward. Falls risk is scored on admission
    y: 1 if the patient falls during the stay
  late:
  - Sedative doses administered during the admission
  - Number of ward moves in this stay
  - Mobility score at discharge
  - Physiotherapy sessions between admission and discharge
  - Lowest sodium recorded while in hospital
  - Whether delirium developed at any point in the stay
  - Injury severity from the incident report of the fall
  known:
  - Falls in the six months before admission
  - Mobility score on admission
  - Sedatives on the home medication list
  - Reason for this admission
  - Hours spent in the emergency department
  - Sodium on the first blood test, available at admission
  - Expected length of stay
  - Source of the admission
  late but not found:
  - Total bed days
- columns:
    first_visit: Date of the first antenatal visit; when risk is scored
    y: 1 if the baby is born before 37 weeks
  late:
  - Steroids given after the first visit
  known:
  - Weight before the pregnancy
  - Birth weight of the previous child
  - Blood pressure measured during the visit
  - Gestational age at the visit, weeks
  - Number of earlier deliveries
  - Cigarettes per day at present
  late but not found:
  - Total weight gained over the pregnancy
  - Birth weight, grams
  - Number of antenatal visits attended up to delivery
  - Blood pressure at the last visit before delivery
  - Mode of delivery
- columns:
    shift_date: Production day. The prediction is made at the end of this day
    y: 1 if the kiln has an unplanned stop in the next 14 days
  late:
  - Mean shell temperature over the following 7 days
  - Days remaining until the kiln next stopped
  - Refractory thickness measured at the next shutdown
  - Total running hours of the kiln at the date of extraction
  known:
  - Mean shell temperature during the day
  - Days until the next planned shutdown
  - Refractory thickness at the last shutdown
  - Running hours to date
  - Current drawn by the main drive
  - Gas temperature after the preheater
  - Final product fineness for the day
  late but not found:
  - Maintenance hours booked in the fortnight after this day
  - Remaining useful life, computed from the failure date
  - Cause code of the upcoming stop
- comment: Features for the cost overrun model. Each project is scored at contract award.
  columns:
    award_date: Date the contract was awarded
    y: 1 if the project finishes more than 10 percent over budget
  late:
  - Change orders approved during construction
  - Actual duration of the project, days
  - Number of RFIs raised over the course of the project
  - Steel price 12 months after award
  open:
  - Rain days between award and handover
  known:
  - Contract value at award
  - Contract duration, days
  - Number of bidders for the project
  - Number of storeys in the project
  - Design completeness at tender, percent
  - Contractor's overrun on completed projects
  - Retention held until completion, percent
  late but not found:
  - Final contract value including variations
  - Defects listed at practical completion
- columns:
    application_date: Date the mortgage application was underwritten
    y: 1 if the mortgage is three payments behind within 36 months of completion
  late:
  - Arrears balance at the most recent month end, GBP
  - Number of forbearance arrangements granted on the mortgage
  - House price index two years after completion
  - Current servicing status (performing, arrears, possession)
  - Contacts with the arrears team during the term of the loan
  - Loss booked on sale of the property after default
  - Overpayments made between completion and the end of the fixed period, GBP
  known:
  - Savings left after completion, as evidenced at application
  - Fixed rate during the initial period
  - Age of the oldest applicant at the end of the term
  - Current mortgage balance on the home being sold
  - Number of applicants on the mortgage
  - Bonus received in the latest tax year
  - Days from application to the target completion date
  - Product fee paid on the mortgage
  late but not found:
  - Rate the borrower switched to when the fixed period ended
- columns:
    sail_date: Date the vessel sails. The cargo is rated on this date
    y: 1 if a cargo claim arises on the voyage
  late:
  - Highest wave height met during the voyage
  - Temperature excursions logged in transit
  - Port calls actually made on the voyage
  known:
  - Scheduled port calls during the voyage
  - Length of the voyage, nautical miles
  - Claims on the vessel's previous voyages
  - Surveyor's packing grade, recorded before loading
  - Insured value of the shipment
  - Age of the vessel at sailing
  late but not found:
  - Days of delay on arrival at the destination port
  - Surveyor's damage grade, recorded after unloading
  - Amount paid on the cargo claim
- columns:
    icu_admit: Time of ICU admission. The score is computed 6 hours after admission
    y: 1 if the patient dies before hospital discharge
  late:
  - Total hours of ventilation during the ICU stay
  - Highest lactate in the first 48 hours
  - Whether dialysis was started at any time during the admission
  - Last creatinine before ICU discharge
  - ICU length of stay, hours
  - Diagnosis codes assigned after discharge
  known:
  - Highest lactate in the first 6 hours
  - Fluids given in the first 6 hours of the stay
  - Hospital days before ICU admission
  - Latest blood pressure at the time of scoring
  - Whether ventilated on admission
  - Urine output from admission to hour 6
  - Diagnosis given for the admission
  late but not found:
  - SOFA score on day 3
- columns:
    booking_ts: Time the scan was booked; the no-show score is produced then
    y: 1 if the patient did not attend
  late:
  - Whether the patient confirmed after booking
  - Number of times the appointment was rescheduled after it was booked
  open:
  - Text reminders sent between booking and the scan
  known:
  - Days between booking and the scan
  - Reminders the patient opted into at booking
  - Scans missed in the two years before booking
  - Length of the appointment, minutes
  - Number of other bookings on the appointment day when booked
  - Days between referral and booking
  late but not found:
  - Minutes the patient waited in reception on the day of the scan
  - Rainfall observed on the appointment day
  - Check-in time, blank if the patient did not attend
- columns:
    month_end: Last day of the month; transformers are scored on this date
    y: 1 if the transformer fails in the following 12 months
  late:
  - Peak load over the following 12 months
  - Dissolved gas in the first oil sample taken after the month end
  - Fault energy recorded at the time of failure
  - Asset status at the date of the extract
  - Age at which the unit was eventually retired
  - Lightning strikes within 5 km in the next quarter
  - Post-failure teardown finding
  known:
  - Peak load during the month
  - Dissolved gas in the latest oil sample
  - Through-faults to date
  - Oil temperature at the end of the month
  - Forecast peak load for the next 12 months
  - Failures of the same model in the past five years
  - Load after the tap change, amperes
- columns:
    start_date: Start date of the lease. Scored on this date
    y: 1 if the lessee defaults during the lease
  late:
  - Kilometres driven during the lease
  - Damage charges billed at the end of the lease
  - Number of reminders sent since the lease started
  known:
  - Kilometres allowed during the lease
  - Residual value at the end of the lease
  - Total rentals over the lease
  - Monthly payment during the lease
  - Number of vehicles on the lease
  - Odometer at the start of the lease
  - Advance rental paid on the lease
  late but not found:
  - Late payment fees accumulated over the contract
  - Resale price achieved when the vehicle came back
  - Instalments paid to date
  - Odometer at the latest service visit
- columns:
    applied_on: Date the student applied for the loan; the model scores it that day
    y: 1 if the loan defaults within two years of disbursement
  late:
  - Deferment months used between disbursement and default or payoff
  - Number of late fees charged during the loan
  - Salary reported 12 months after disbursement, USD
  - Principal outstanding as at the extract date, USD
  - Payments received on this loan to date, USD
  - Collection agency assigned after default
  - Number of statements returned undelivered since the application
  known:
  - Credits completed to date
  - Grade point average in the latest term
  - Tuition for the academic year
  - Expected salary after graduation
  - Grace period after disbursement, months
  - Payments missed on other loans
  - Current year of study
  - Origination fee on the loan
  late but not found:
  - Repayment plan in the servicing system today
- columns:
    bound_on: Date the home policy was bound and scored
    y: 1 if there was a water claim during the policy term
  late:
  - Leak sensor alerts received during the policy term
  - Number of days the home stood empty in the term
  - Roof grade from the inspection carried out 30 days after the policy was bound
  - Coverage limit as it stands in the policy system now
  - Freeze days observed at the postcode over the term
  - Reason the policy was cancelled
  - Amount reserved on the claim at the latest valuation
  open:
  - Plumber call-outs between binding and the end of the term
  known:
  - Dwelling limit during the policy term
  - Water claims in the five years before binding
  - Average freeze days per year at the postcode
  - Length of the term, months
  - Number of residents in the home
  - Discount applied for the term
  - Instalments over the term
  - Year the plumbing was last renewed
- columns:
    cycle_start: Date the chemotherapy cycle starts; when toxicity risk is predicted
    y: 1 if febrile neutropenia occurs during the cycle
  late:
  - Lowest neutrophil count during the cycle
  - Days of antibiotics given in this cycle
  - Weight at the end of the cycle
  - Dose reduction applied at the next cycle
  - Neutrophil count on day 10 of the cycle
  - Whether growth factor was subsequently added
  - Total cycles eventually completed
  known:
  - Lowest neutrophil count during the previous cycle
  - Planned dose for the cycle
  - Number of drugs in the cycle
  - Cycles completed to date
  - Neutrophil count at the start of the cycle
  - Latest creatinine before the cycle
  - Number of this cycle in the course
- columns:
    install_date: Date the compressor was installed and commissioned; warranty risk is scored then
    y: 1 if it fails within 24 months of installation
  late:
  - Running hours accumulated since installation
  - Service visits in the first year after installation
  - Firmware version at the latest refresh of the asset table
  - Vibration measured 6 months after commissioning
  - Part replaced when it failed
  open:
  - Starts counted between installation and the data extract
  known:
  - Vibration measured at commissioning
  - Days in storage between manufacture and installation
  - Discharge pressure during the factory test
  - Length of the warranty period
  - Motor current at full load
  - Final test result at the factory
  - Pipe length after the dryer
  late but not found:
  - Warranty cost paid during the warranty period
- columns:
    checkout_ts: Time of checkout; when the instalment plan is scored
    y: 1 if an instalment is 30 days overdue within 4 months of checkout
  late:
  - Number of payment reminders sent after checkout
  - Card on file status as at the extract
  - Late fees charged in the 4 months after checkout
  - Customer's total number of orders at the latest data refresh
  - Whether the customer later rescheduled an instalment
  - App logins in the week following checkout
  open:
  - Value of goods returned between checkout and the final instalment
  known:
  - Value of the basket at checkout
  - Number of plans the customer had completed before checkout
  - Seconds spent on the page during checkout
  - Days between sign-up and checkout
  - First instalment, taken at checkout
  - Current number of open plans, at checkout
  - Price after discounts
- columns:
    term_start: First day of the fleet policy term. The fleet is scored on this date
    y: Number of at-fault accidents during the term
  late:
  - Harsh braking events recorded during the term
  - Vehicles added mid-term
  - Distance driven over the term, km
  - Windscreen replacements in the term
  - Loss ratio of the term, valued at the latest quarter end
  - Adjustment premium billed after the term ended
  known:
  - Harsh braking events during the expiring term
  - Vehicles insured for the term
  - Distance the fleet expects to drive during the term
  - Excess per claim during the term
  - Average driver age at the start of the term
  - Accidents in the last three terms
  - Annual premium rate per vehicle over the term
  late but not found:
  - Drivers on the schedule at the end of the term
- columns:
    transplant_date: Date of the kidney transplant; graft risk is predicted on this date
    y: 1 if the graft fails within 12 months of the transplant
  late:
  - Creatinine three months after the transplant
  - Rejection episodes treated in the first year after transplant
  - Biopsy grade at the time of graft failure
  - Patient status at last follow-up
  - Infections recorded during the follow-up period
  known:
  - Donor's last creatinine before retrieval
  - Months on dialysis before the transplant
  - Hours from retrieval to transplant
  - Most recent antibody screen before the transplant
  - Number of previous grafts that failed
  - Cause of the original kidney failure
  - Donor's length of stay in intensive care
  late but not found:
  - Tacrolimus level at the most recent clinic visit
  - Dialysis sessions needed in the first week post-transplant
- columns:
    obs_month: Month end at which the lift is scored
    y: 1 if the lift has an entrapment during the following month
  late:
  - Door cycles in the following month
  - Engineer's fault code, entered after the entrapment
  - Callouts in the 30 days after the month end
  - Maintenance contract tier, overwritten when it changes
  - Days until the next breakdown
  - Total trips on the counter as of today
  - Parts cost of the repair that followed
  known:
  - Door cycles during the month
  - Callouts logged in the month
  - Days until the next scheduled service
  - Total trips to date
  - Brake wear at the latest inspection
  - Counter reading at the end of the month
  - Entrapments during the previous 12 months
- columns:
    decision_date: Date the equipment finance proposal was scored
    y: 1 if the agreement is terminated for non-payment within 24 months of activation
  late:
  - Asset condition grade at the latest annual valuation
  - Number of arrears letters sent during the agreement
  - Exposure 12 months after activation
  - Insurance status as at the extract date
  - Sale proceeds of the asset, populated only after termination
  - Rentals returned unpaid between activation and the end of the agreement
  known:
  - Rentals due during the agreement
  - Asset value at the decision date
  - Arrears on other agreements in the last year
  - Turnover in the latest management accounts
  - Residual value at the end of the agreement
  - Days between the proposal and the decision
- columns:
    purchase_date: Date the travel policy was bought and scored
    y: 1 if a medical claim is made for the trip
  late:
  - Calls to the assistance line during the trip
  - Card spend abroad while on the trip
  - Claim reserve at the most recent month end
  open:
  - Policy amendments between purchase and return
  known:
  - Days between purchase and departure
  - Length of the trip, days
  - Number of travellers on the trip
  - Winter sports planned during the trip
  - Number of countries in the trip itinerary
  - Amount prepaid for the trip
  late but not found:
  - Days the trip was extended after departure
  - Flight delay on the return journey, minutes
- columns:
    ed_arrival: Time of arrival. Sepsis risk is scored on arrival
    y: 1 if sepsis is diagnosed during the encounter
  late:
  - Litres of fluid given during the encounter
  - Blood culture result, available only after 48 hours of incubation
  - Highest temperature over the hospital stay
  - Number of consults between arrival and discharge
  - Discharge diagnosis group
  - Charges billed at the end of the encounter
  known:
  - Temperature on arrival
  - Antibiotics taken in the week before arrival
  - Fluids given en route by paramedics
  - Mode of arrival for this encounter
  - Highest temperature reported at home
  - Current chemotherapy flag
- columns:
    spud_date: Date drilling starts; the well is scored on this date
    y: 1 if the well has a stuck pipe event during drilling
  late:
  - Mud lost during drilling, barrels
  open:
  - Bits used between spud and total depth
  known:
  - Planned depth of the well
  - Mud lost during drilling of offset wells
  - Design mud weight during drilling
  - Water depth at the well
  - Rig's non-productive time over its previous three wells
  - Days from permit to spud
  late but not found:
  - Non-productive time over the whole well, hours
  - Final depth reached
  - Production in the first 90 days after completion
  - Actual days on the well
