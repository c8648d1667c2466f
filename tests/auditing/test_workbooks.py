import io
import zipfile

import openpyxl
import pytest
from openpyxl.workbook.defined_name import DefinedName

import kgfe

HEADERS = [
    "customer_id",
    "debt",
    "income",
    "payment",
    "rent",
    "age",
    "opened",
    "app_date",
    "sex",
    "region",
    "grade",
    "bad",
]
# A to L are the headers above. Each formula stands in row 5, and is filled down to row 30.
FORMULAS = {
    "ok_dti": '=IFERROR(B{r}/C{r},"")',
    "ok_capped": "=MIN(M{r},Settings!$B$1)",
    "ok_pti": "=IF(C{r}>0,D{r}*Months/C{r},0)",
    "unit_high": "=IF(D{r}/C{r}>40%,1,0)",
    "unit_free": "=MAX(0,C{r}-SUM(D{r}:E{r}))",
    "ok_band": '=IFS(F{r}<25,"young",F{r}<45,"middle",TRUE,"old")',
    "ok_points": "=VLOOKUP(F{r},Settings!$D$2:$E$4,2,TRUE)",
    "ok_weight": "=B{r}*INDEX(Settings!$H$2:$H$3,MATCH(K{r},Settings!$G$2:$G$3,0))",
    "sex_weight": "=_xlfn.XLOOKUP(I{r},Settings!$G$2:$G$3,Settings!$H$2:$H$3,1)",
    "ok_years": '=DATEDIF(G{r},H{r},"m")/12',
    "unit_then": "=F{r}-(H{r}-G{r})",
    "ok_then": "=F{r}-YEARFRAC(G{r},H{r})",
    "ok_weekend": "=--(WEEKDAY(H{r},2)>5)",
    "ok_new": "=AND(G{r}>DATE(2020,1,1),NOT(ISBLANK(C{r})))",
    "ok_peer": "=C{r}/AVERAGEIF($J$5:$J$30,J{r},$C$5:$C$30)",
    "sex_peer": "=AVERAGEIFS(C:C,I:I,I{r},J:J,J{r})",
    "stat_rate": "=AVERAGEIF($J:$J,J{r},$L:$L)",
    "ok_before": '=SUMIFS($L:$L,$A:$A,A{r},$H:$H,"<"&H{r})',
    "fwd_after": '=COUNTIFS($A:$A,A{r},$H:$H,">"&H{r})',
    "ok_z": "=(C{r}-AVERAGE($C$5:$C$30))/_xlfn.STDEV.S($C$5:$C$30)",
    "ok_rank": "=RANK(C{r},$C$5:$C$30)",
    "ok_change": "=IF(A{r}=A{above},B{r}-B{above},0)",
    "fwd_next": "=B{below}-B{r}",
    "fwd_centred": "=AVERAGE(B{above}:B{below})",
    "ok_so_far": "=MAX($B$5:B{r})",
    "tgt_loss": "=B{r}*L{r}",
    "ok_let": "=_xlfn.LET(_xlpm.m,C{r}/12,(D{r}+E{r})/_xlpm.m)",
    "ok_named": "=Loans[[#This Row],[debt]]/Loans[[#This Row],[income]]",
    "ok_pair": '=LEFT(J{r},1)&"-"&K{r}',
    "na_macro": "=BureauScore(C{r})",
    "sex_macro": "=BureauScore(I{r})",
    "na_elsewhere": "=[1]Other!A{r}*B{r}",
}


def workbook(formulas, change=lambda sheet: None):
    book = openpyxl.Workbook()
    sheet, settings = book.active, book.create_sheet("Settings")
    sheet.title, sheet["A1"], sheet["A2"] = "Loans", "Features of the loan book", "Draft"
    for column, header in enumerate([*HEADERS, *formulas], 1):
        sheet.cell(4, column, header)
    for r in range(5, 31):
        filled = [each.format(r=r, above=r - 1, below=r + 1) for each in formulas.values()]
        for column, cell in enumerate([*range(len(HEADERS)), *filled], 1):
            sheet.cell(r, column, cell)
    sheet["B31"] = "=SUM(B5:B30)"
    settings.append(["Cap", 5, None, "From age", "Points", None, "Level", "Weight"])
    settings.append(["Months", "=3*4", None, 18, 10, None, "A", 0.5])
    settings.append([None, None, None, 25, 20, None, "B", 0.9])
    settings.append([None, None, None, 45, 15])
    book.defined_names["Months"] = DefinedName("Months", attr_text="Settings!$B$2")
    change(sheet)
    book.save(content := io.BytesIO())
    return content.getvalue()


def test_every_column_gets_its_verdict(audited, misjudged):
    audit = audited("model.xlsx", workbook(FORMULAS))
    assert not misjudged(audit, " ".join(FORMULAS))
    rows = {row.name: row for row in audit.rows}
    assert len(audit.rows) == len(FORMULAS)
    assert rows["ok_dti"].source == "model.xlsx:Loans!M5"
    assert rows["unit_free"].repair == "=MAX(0,C5-12*SUM(D5:E5))"
    assert rows["unit_high"].repair == "=IF(12*D5/C5>40%,1,0)"


def test_a_cell_that_differs_from_its_column_is_judged_too(audited):
    content = workbook({"free": "=C{r}-12*D{r}"}, lambda sheet: sheet.cell(17, 13, "=C17-D17"))
    usual, odd = audited("model.xlsx", content).rows
    assert (usual.verdict, odd.verdict, odd.source) == (
        "accepted",
        "rejected",
        "model.xlsx:Loans!M17",
    )


def test_a_running_total_and_a_circle(audited):
    formulas = {"total": "=M{above}+D{r}", "one": "=O{r}+B{r}", "other": "=N{r}*2"}
    content = workbook(formulas, lambda sheet: sheet.cell(5, 13, "=D5"))
    verdicts = {(row.name, row.verdict) for row in audited("model.xlsx", content).rows}
    assert verdicts == {("total", "accepted"), ("one", "not assessed"), ("other", "not assessed")}


def test_a_list_of_formulas_in_a_workbook_stays_a_list(audited):
    book = openpyxl.Workbook()
    book.active.append(["name", "formula"])
    book.active.append(["free", "income - payment"])
    book.save("list.xlsx")
    assert audited("list.xlsx").rows[0].repair == "income - 12 * payment"


def test_a_damaged_or_enormous_workbook_is_refused(audited):
    with pytest.raises(kgfe.KgfeError, match=r"model\.xlsx: This is not an Excel workbook"):
        audited("model.xlsx", workbook({})[:900])
    with zipfile.ZipFile("huge.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", b" " * 101_000_000)
    with pytest.raises(kgfe.KgfeError, match="over 100 MB"):
        audited("huge.xlsx")
