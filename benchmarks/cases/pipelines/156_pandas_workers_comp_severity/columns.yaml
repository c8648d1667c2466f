claim_id: Claim number
injury_date: Date of injury
report_date: Date the first report of injury reached the carrier
hire_date: Date the worker was hired
return_to_work_date: Date the worker went back to work, recorded at claim closure
attorney_notice_date: Date a letter of representation was received, blank if never
minutes_into_shift: Minutes from start of shift to the injury
shift_length: Scheduled shift length, hours
hourly_rate: Pre-injury pay, USD per hour
weekly_hours: Usual hours worked per week before the injury
state_max_benefit: Statutory maximum disability benefit at date of injury, USD per week
county_mean_wage: Mean wage in the county for the year before injury, USD per year
nature_of_injury: Nature of injury on the first report (STRAIN, FRACTURE, BURN and so on)
body_part: Body part on the first report
claimant_language: Worker's first language, two-letter code
claimant_born_abroad: 1 if the worker was born outside the United States
initial_reserve: Case reserve set within five days of first report, USD
received_date: Date the medical bill was received
billed_amount: Amount charged on the bill, USD
provider_id: Billing provider key
service_type: Service billed (ER, OFFICE, PT, IMAGING, SURGERY, OPIOID_RX, OTHER_RX)
employer_payroll: Employer's payroll declared at policy inception, USD per year
employer_headcount: Employees declared at policy inception
prior_year_recordables: Employer's recordable injuries in the calendar year before the injury
prior_year_hours: Hours worked by all employees in the calendar year before the injury
experience_mod: Experience modification factor at policy inception, 1.0 is average
class_code: Occupational classification code
ultimate_cost: Total medical, indemnity and expense paid at closure, USD
