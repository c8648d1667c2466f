contract_id: Annuity contract identifier.
valuation_date: Quarter-end date of the snapshot and of the prediction; one row for every quarter in force.
issue_date: Contract issue date.
charge_end_date: Date the surrender charge period ends, fixed at issue.
single_premium: Premium paid at issue, USD.
plan_code: Numeric product code from the administration system.
tax_status: QUALIFIED or NONQUALIFIED.
channel: Sales channel (BANK, BROKER, CAREER, DIRECT).
writing_agent_id: Identifier of the agent who sold the contract.
agent_id: Identifier of the servicing agent on the valuation date.
owner_sex: Sex of the contract owner (M, F).
guaranteed_rate: Minimum guaranteed annual crediting rate, decimal (0.01 is 1%).
rider_fee_bps: Annual income rider fee set at issue, basis points of account value.
account_value: Account value on the valuation date, USD.
benefit_base: Income rider benefit base on the valuation date, USD; null without a rider.
surrender_charge: Charge that applies to a surrender on the valuation date, as a fraction of account value.
credited_rate: Annual rate being credited on the valuation date, decimal.
withdrawn_q: Partial withdrawals in the quarter ending on the valuation date, USD.
logins_q: Portal logins in the quarter ending on the valuation date (signed integer).
rate_date: Publication date of the market rates.
competitor_rate: Median new-money annual rate on comparable annuities, decimal.
treasury_1y: One-year government bond yield, percent.
treasury_5y: Five-year government bond yield, percent.
call_date: Date of an inbound service call.
call_reason: Reason logged for the call (VALUE_QUOTE, ADDRESS, BENEFICIARY, TAX_FORM, OTHER).
call_seconds: Call length, seconds.
surrendered_next_q: Target. 1 if the contract was fully surrendered in the quarter after the valuation date, else 0.
