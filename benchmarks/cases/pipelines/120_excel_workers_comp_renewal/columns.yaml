Account No: Employer account number
Quote Date: Date the renewal is quoted and scored; inputs are as known on this date unless stated
First Insured: Date the employer was first insured with us
Last Survey: Date of the last loss-control survey before the quote
Class Code: Governing NCCI class code, a four-digit label for the type of work
Employees: Average number of employees in the 12 months before the quote
Leavers: Employees who left in the 12 months before the quote
New Starters: Employees with under one year of service at the quote
Female Staff: Number of employees who are women
Hours Worked: Total hours worked in the 12 months before the quote, overtime included
Overtime: Overtime worked in the 12 months before the quote, hours
Payroll: Payroll for the 12 months before the quote, USD
Payroll Prior: Payroll for the 12 months before that, USD
Audited Payroll: Payroll for the renewal term as found by the premium audit after that term expires, USD
Expiring Premium: Annual premium of the expiring term as written, USD
Premium 3Y: Earned premium over the three years before the quote, USD
Claims 3Y: Number of claims reported in the three years before the quote
Lost Time Claims: Number of those claims with time off work
Paid 3Y: Paid on those claims by the quote date, USD
Reserves 3Y: Case reserves on those claims at the quote date, USD thousands
Largest Claim: Incurred cost of the largest of those claims at the quote date, USD
Days Lost: Working days lost on those claims up to the quote date
Recordables: OSHA recordable injuries in the 12 months before the quote
Training Time: Safety training given in the 12 months before the quote, total person-hours
Safety Committee: Y if the employer has a safety committee
RTW Program: Y if the employer has a return-to-work program
Exp Mod: Experience modification factor in force at the quote (1.00 is average)
Renewal Loss Ratio: Target; incurred losses divided by earned premium for the renewal term
