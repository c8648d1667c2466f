"""A description may place a column's value after the cut-off."""

from pathlib import Path

import pytest
import yaml

TABLES = yaml.safe_load((Path(__file__).parent / "late_columns.yaml").read_text("utf-8"))

LOAN = {
    "applied_on": "Date of the loan application, when it is scored",
    "bad": "1 if the loan defaults within 12 months of disbursement",
}
STAY = {
    "admitted_at": "Time of admission. The prediction is made 24 hours later",
    "bad": "1 if the patient dies in hospital",
}
HOME = {
    "discharged_at": "Time of discharge, when the prediction is made",
    "bad": "1 if readmitted within 30 days of discharge",
}
PANEL = {
    "snap_date": "Month-end date at which the account is scored",
    "bad": "1 if the customer churns in the 3 months after the snapshot",
}
PUMP = {"read_at": "Time of the reading, when the prediction is made", "bad": "1 if the pump fails"}
CLAIM = {
    "reported_on": "Date the claim was reported, when it is scored",
    "bad": "1 if the claim is confirmed as fraud",
}
TERM = {
    "term_start": "Start date of the term, when the policy is rated",
    "bad": "Number of claims during the policy term",
}
LATE = [
    (TERM, "Claims incurred during the policy term"),
    (LOAN, "Recoveries collected after charge-off"),
    (LOAN, "Balance at the bureau refresh 3 months after booking"),
    (PUMP, "Cost of the damage found at the next inspection"),
    (LOAN, "Balance 6 months after disbursement"),
    (LOAN, "Balance six months after the loan was funded"),
    (LOAN, "Payments received since the application"),
    (LOAN, "Payments made after applied_on"),
    (LOAN, "Amount recovered after default"),
    (LOAN, "Amount charged off, zero unless the loan defaulted"),
    (LOAN, "Loss, only populated for loans that defaulted"),
    (LOAN, "Balance at the time of default"),
    (LOAN, "Interest received over the life of the loan"),
    (LOAN, "Late fees in the first 6 months after origination"),
    (LOAN, "Fees charged during the performance window"),
    (LOAN, "Balance one year later"),
    (LOAN, "Fees that were subsequently waived"),
    (STAY, "Highest daily charge between admission and hospital discharge"),
    (STAY, "Total charges for the whole stay"),
    (STAY, "Charges over the entire hospital admission"),
    (STAY, "Charges billed at discharge"),
    (STAY, "Charges up to discharge"),
    (STAY, "Last charge before discharge"),
    (STAY, "Charges in the first 72 hours"),
    (STAY, "Charges 48 hours after admission"),
    (HOME, "Pharmacy spend in the 14 days post-discharge"),
    (HOME, "Cost of the first clinic visit after discharge"),
    (HOME, "Cost of the readmission"),
    (PANEL, "Next month's bill"),
    (PANEL, "Bill of the following month"),
    (PANEL, "Spend in the 30 days following the snapshot"),
    (PANEL, "Refund issued when the customer churned"),
    (CLAIM, "Final settlement amount"),
    (CLAIM, "Total paid by the time the claim was closed"),
    (CLAIM, "Reserve, as revised 30 days after the claim was reported"),
]
KNOWN = [
    (TERM, "Premium for the next term"),
    (TERM, "Excess that applies during the policy term"),
    (TERM, "Total paid on closed claims"),
    (LOAN, "Cash required at settlement"),
    (CLAIM, "Spend at garages that are flagged for fraud"),
    (PUMP, "Cost of the most recent failure"),
    (LOAN, "Income after tax"),
    (LOAN, "Income left after the loan payment"),
    (LOAN, "Total debt after the loan is disbursed, as calculated at application"),
    (LOAN, "Instalment due 1 month after disbursement"),
    (LOAN, "Balance of earlier loans at the time of default"),
    (LOAN, "Amount of defaults on the bureau file"),
    (LOAN, "Balance of accounts in default at application"),
    (LOAN, "Interest payable over the life of the loan"),
    (LOAN, "Spend since the last application"),
    (LOAN, "Closing costs"),
    (LOAN, "Cash needed at closing"),
    (LOAN, "Final instalment (balloon)"),
    (LOAN, "Salary 12 months after joining the employer"),
    (LOAN, "Bank balance at statement close"),
    (STAY, "Charges in the first 24 hours"),
    (STAY, "Charges in the 6 hours after admission"),
    (STAY, "Charges since admission"),
    (STAY, "Charges at discharge from the previous stay"),
    (STAY, "Total charges for the whole of the last stay"),
    (STAY, "Estimated charges for the whole stay"),
    (HOME, "Total charges for the whole stay"),
    (HOME, "Charges between admission and discharge"),
    (HOME, "Charges in the first 72 hours after admission"),
    (HOME, "Final bill at discharge"),
    (HOME, "Cost of readmissions in the past year"),
    (HOME, "Cost of drugs prescribed for use after discharge"),
    (PANEL, "Spend in the 30 days after account opening"),
    (PANEL, "Spend since the account was opened"),
    (PANEL, "Spend over the life of the account so far"),
    (PANEL, "Spend in the first 3 months"),
    (PANEL, "Balance at the close of the month"),
    (PANEL, "Minimum payment, payable in the next month"),
    (PANEL, "Fee that is charged if the customer churns"),
    (CLAIM, "Initial reserve, set when the claim is reported"),
    (CLAIM, "Value of the car after the accident"),
    (PUMP, "Cost of the valve at discharge"),
    (CLAIM, "Amount paid on the claimant's past claims at settlement"),
]


@pytest.mark.parametrize(("setting", "words"), LATE + KNOWN)
def test_a_description_places_a_column_in_time(setting, words, audited):
    columns = setting | {"x": f"{words}, in EUR"}
    [row] = audited("f.sql", "select x * 2 as y2 from t", columns=columns, target="bad").rows
    assert (row.rule == "forward-window") == ((setting, words) in LATE)


@pytest.mark.parametrize("table", TABLES, ids=lambda table: next(iter(table["columns"])))
def test_a_description_is_read_against_the_milestones_of_its_table(table, audited):
    texts = table["late"] + table.get("open", []) + table["known"]
    described = {f"x{n}": words for n, words in enumerate(texts)}
    items = ", ".join(f"{name} is null as no_{name}" for name in described)
    text = f"-- {table.get('comment', '')}\nselect {items} from t"
    rows = audited("f.sql", text, columns=table["columns"] | described, target="y").rows
    late = [described[row.name[3:]] for row in rows if "forward-window" in row.rules]
    assert late == table["late"]
    doubted = {described[row.name[3:]] for row in rows if "open-timing" in row.rules}
    assert doubted >= set(table.get("open", []))
