policy_id: Identifier of one annual policy term.
account_id: Identifier of the insured employer, constant across renewals.
agency_id: Identifier of the producing agency.
effective_date: First day of the policy term.
expiry_date: Last day of the policy term; audit selection is made on this date.
business_start_date: Date the employer began trading.
est_payroll: Annual payroll estimated at inception, USD (numeric).
prior_est_payroll: Annual payroll estimated at inception of the previous term, USD; null for new business.
clerical_payroll: Part of the inception payroll estimate assigned to clerical classes, USD.
subcontract_cost: Annual subcontractor spend declared at inception, USD; not included in payroll.
declared_revenue: Annual revenue declared at inception, USD.
est_premium: Annual premium estimated at inception, USD.
employee_count: Full-time-equivalent employees declared at inception.
class_benchmark_wage: Average weekly wage per full-time employee in the governing class, USD, as published before inception.
experience_mod: Experience modification factor at inception; 1.00 is neutral.
state_count: Number of states listed on the policy at inception.
pay_plan: Billing plan chosen at inception (ANNUAL, QUARTERLY, MONTHLY, PAYGO).
governing_class_code: Four-digit classification code of the main operation at inception, e.g. 5645 carpentry, 8810 clerical.
prior_class_code: Governing classification code on the previous term.
claim_id: Claim identifier.
injury_date: Date of injury.
reported_date: Date the claim was reported and set up.
lost_time_at_intake: True if the first report said the worker was off work.
claim_class_code: Classification code of the injured worker's job on the first report.
opening_reserve: Case reserve set on the day of report, USD.
endorsement_id: Endorsement identifier.
processed_date: Date the endorsement was processed.
payroll_change: Signed change the endorsement made to estimated annual payroll, USD.
notice_date: Date a notice of cancellation for non-payment was sent to the account; loaded nightly.
large_ap_flag: Target. 1 if the audit after expiry produced additional premium above 15% of the estimate, else 0.
