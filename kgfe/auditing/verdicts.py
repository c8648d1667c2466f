"""Judges each defined column, by its formula and by all else that it reads."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from kgfe.auditing.audit_result import NOT_ASSESSED, OPEN_TIMING, OPEN_WINDOW, UNREADABLE, AuditRow
from kgfe.auditing.foreign_functions import LIKE
from kgfe.auditing.source_repairs import repair_in_source
from kgfe.auditing.translation.catalog import Catalog
from kgfe.auditing.translation.idioms import CROSS_FITTED
from kgfe.auditing.translation.lineage import (
    DefinedColumn,
    Doubt,
    OpenWindow,
    StandIn,
    Upstream,
    Value,
)
from kgfe.discriminator.judge import Discriminator
from kgfe.discriminator.settling import is_guessed
from kgfe.discriminator.verdict import Verdict
from kgfe.errors import suggestion
from kgfe.formula import Call, Column, Constant, Node, columns_of, to_infix
from kgfe.formula.links import ALL, EARLIER
from kgfe.formula.tree import MAX_DEPTH, reads_events
from kgfe.search.wording import worded_concept

FLOORS = ("unknown-column", "unnamed-unit")
OLDER = "older-borrowers"
GRAVEST = ("protected-attribute", "forward-window", "target-statistic", "reads-target")
"""Named first, where the parts of a column break different rules."""
OF_ROLES = {"dimension-mismatch", "kind-mismatch", "unknown-scale", "wrong-operand", *FLOORS}
GRADE_REASONS = {
    "named": "It breaks no rule, and the graph knows it as a concept.",
    "coherent": "It breaks no rule, and the graph names its unit.",
    "sound": "It breaks no rule, and its columns are known.",
    "unverified": "It breaks no rule that could be checked.",
}


class Verdicts:
    """The row of each definition, in `rows`."""

    def __init__(
        self,
        defined: Sequence[DefinedColumn],
        catalog: Catalog,
        discriminator: Discriminator,
        is_cut_off_tied: bool,
    ) -> None:
        self.is_cut_off_tied = is_cut_off_tied
        self.defined, self.catalog, self.discriminator = defined, catalog, discriminator
        asked = list(
            dict.fromkeys(node for each in defined for node in self._questions(each.value))
        )
        self._verdicts = dict(zip(asked, discriminator.judge(asked), strict=True))
        self._reconsider_totals([each.value for each in defined if each.language])
        self.rows: list[AuditRow] = []
        self._faults: list[tuple[str | None, str | None]] = []
        self._origins: list[int | None] = []
        for each in defined:
            self._add(each)

    def _reconsider_totals(self, values: list[Value]) -> None:
        """A total over 90 days is a rate, and code may as well mean it as an amount."""
        nodes = {node for value in values for node in self._questions(value) if reads_events(node)}
        quantity = self.discriminator.inference.quantity
        others = {node: _as_amounts(node) for node in nodes if quantity(node).all_faults}
        for node, verdict in zip(others, self.discriminator.judge([*others.values()]), strict=True):
            if not _breaks_rule(verdict):
                self._verdicts[node] = verdict

    def listed(self, unlisted: set[int]) -> Iterator[int]:
        """The positions of the definitions that are features.

        Keys are left out, and so are columns that are only handed on. A column that is built in
        steps counts once: as its last step, or as the step that breaks a rule.
        """
        earlier_steps, chosen = set[int](), []
        for position, each in enumerate(self.defined):
            steps = [] if each.passed_on or each.language is None else self._steps(position)
            earlier_steps.update(steps)
            if position not in unlisted and self._is_feature(position):
                origin = self._origins[position]
                chosen.append((position, next((i for i in steps if i == origin), position)))
        # A half of a union may be sound where the whole, which has its name, is not.
        wholes = {_column(self.defined[i]) for i, _ in chosen if self.defined[i].passed_on}
        seen = set()
        for position, shown in chosen:
            each = self.defined[shown]
            if _column(each) in wholes and not self.rows[shown].rule:
                continue
            identity = (
                (each.name, each.location, each.value.node, self.rows[shown].rule)
                if each.location.line
                else shown
            )
            if position not in earlier_steps and identity not in seen:
                seen.add(identity)
                yield shown

    def _steps(self, position: int) -> list[int]:
        own = self.defined[position]
        used = [note.position for note in own.value.noted(Upstream) if note.position < position]
        return [i for i in used if _column(self.defined[i]) == _column(own)]

    def _is_feature(self, position: int) -> bool:
        each, row = self.defined[position], self.rows[position]
        if each.language is None and not each.passed_on:
            return True
        is_key = self.discriminator.inference.quantity(each.value.node).role == "identifier"
        faults = set(row.rules) - {*FLOORS, *["code-arithmetic"] * is_key}
        if each.passed_on:
            return bool(faults) and self._origins[position] is None
        return bool(faults) or not (is_key or (each.value.is_column and row.rule))

    def _questions(self, value: Value) -> list[Node]:
        """The formula, then a harmless test on each other thing that the value reads."""
        beside = [
            Call("is_missing", (part,)) if part.depth < MAX_DEPTH else part for part in value.beside
        ]
        is_constant = not columns_of(value.node) and beside
        return [
            Call("is_missing", (self.catalog.any_row(),)) if is_constant else value.node,
            *beside,
        ]

    def _add(self, each: DefinedColumn) -> None:
        own, *others = [self._verdicts[node] for node in self._questions(each.value)]
        others = sorted(
            filter(_breaks_rule, others),
            key=lambda verdict: (verdict.formula.size, to_infix(verdict.formula)),
        )
        broken = [*filter(_breaks_rule, [own]), *others]
        verdict = min(broken, key=lambda v: (*GRAVEST, v.rule).index(v.rule), default=own)
        row = (
            self._judged_row(each, verdict) if broken or not each.value.gaps else _unread_row(each)
        )
        if broken:
            rules = [rule for v in broken for rule in v.rules if rule not in FLOORS] + [
                UNREADABLE
            ] * bool(each.value.gaps)
            row = replace(row, rules=list(dict.fromkeys(rules)))
        if others:
            row = replace(row, repair=None, unit=own.unit and row.unit and own.unit)
        if each.language and broken and all(map(self._guessed, broken)):
            name = self._guessed(verdict)[0]
            reason = f"What {name} measures is only guessed. If the guess is right: {row.reason}"
            row = replace(row, verdict="accepted", rules=[UNREADABLE] * bool(each.value.gaps))
            row = _in_doubt(replace(row, repair=None), "guessed-role", reason, "State its unit.")
        if row.rules == [OLDER] and self._is_banded(verdict.formula):
            reason = f"{row.reason} It makes bands, and the code does not show how they are scored."
            row = _in_doubt(replace(row, verdict="accepted"), OLDER, reason, row.remedy or "")
        if "forward-window" in row.rules:
            row = self._named_for_leaks(row, each.value)
        if each.language and (windows := each.value.noted(OpenWindow)):
            row = _with_open_window(row, windows[0])
        if (doubts := each.value.noted(Doubt)) and "forward-window" not in row.rules:
            row = _with_open_timing(row, doubts, self.is_cut_off_tied)
        fault = (row.rule, row.offender or row.reason)
        used = [
            note.position for note in each.value.noted(Upstream) if note.position < len(self.rows)
        ]
        origin = next((i for i in used if row.rule and self._faults[i] == fault), None)
        if origin is not None and self.defined[origin].name != each.name:
            note = (
                f"It has this from {self.defined[origin].name}, at {self.defined[origin].location}."
            )
            row = replace(
                row,
                repair=None,
                findings=[note, *(f for f in row.findings if not f.startswith("In kgfe's"))],
            )
        where = each.location
        self.rows.append(
            replace(
                row, source=str(where) or None, file=where.file or None, line=where.line or None
            )
        )
        self._faults.append(fault)
        self._origins.append(origin)

    def _is_banded(self, formula: Node) -> bool:
        is_flag = self.discriminator.inference.quantity(formula).role == "flag"
        return not is_flag and self.discriminator.older_borrowers.cuts_the_young(formula)

    def _guessed(self, verdict: Verdict) -> list[str]:
        """The operands of the faulty part whose role is a guess, if the verdict rests on roles."""
        part, columns = verdict.offender, self.discriminator.grounding.columns
        args = part.args if isinstance(part, Call) and set(verdict.rules) <= OF_ROLES else ()
        own = [columns.get(each.name) for each in args if isinstance(each, Column)]
        return [each.name for each in own if each and is_guessed(each)]

    def _named_for_leaks(self, row: AuditRow, value: Value) -> AuditRow:
        """Windows that only lack an end have a rule of their own, for which one exception does."""
        leaks = [self.catalog.leaks[name] for name in value.names if name in self.catalog.leaks]
        if any(leak.kind != "open window" for leak in leaks):
            return row
        rules = [OPEN_WINDOW if rule == "forward-window" else rule for rule in row.rules]
        rule = OPEN_WINDOW if row.rule == "forward-window" else row.rule
        return replace(row, rule=rule, rules=rules)

    def _judged_row(self, each: DefinedColumn, verdict: Verdict) -> AuditRow:
        value, catalog = each.value, self.catalog
        stand_ins = [note.function for note in value.noted(StandIn)]
        row = AuditRow(
            each.text,
            "accepted" if verdict.accepted else "rejected",
            verdict.grade,
            verdict.unit,
            verdict.concept.name if verdict.concept else None,
            verdict.rule,
            verdict.reason or self._reason_accepted(verdict),
            to_infix(verdict.repair) if verdict.repair else None,
            to_infix(verdict.offender) if verdict.offender else None,
            verdict.remedy,
            verdict.score,
            each.name,
            None if value.gaps else to_infix(value.node),
            [*self._findings(value), *verdict.notes],
            rules=[verdict.rule] if verdict.rule else [],
            stand_ins=stand_ins,
        )
        if verdict.rule == "unknown-column":
            row = replace(row, reason=f"Units not assessed. {row.reason}")
        if verdict.rule == "misspelt-column" and isinstance(verdict.offender, Column):
            name = verdict.offender.name
            row = replace(
                row, reason=f"There is no column {name!r}. Did you mean {catalog.meant[name]!r}?"
            )
        if verdict.rule == "forward-window" and isinstance(verdict.offender, Column):
            leak = catalog.leaks[verdict.offender.name]
            rule = (row.reason or "").partition(" The formula uses")[0]
            reason = leak.reason if leak.kind == "column" else f"{rule} {leak.reason}"
            row = replace(row, reason=reason, remedy=leak.remedy or row.remedy, offender=None)
        if rough := [name for name in stand_ins if name.lower() in LIKE]:
            note = f"kgfe has no {rough[0]}, so this was judged as {row.read_as}."
            row = replace(
                row, unit=None, concept=None, findings=[note] * (not each.language) + row.findings
            )
        if verdict.repair and each.language:
            written = (
                repair_in_source(each, verdict.repair) if verdict.formula == value.node else None
            )
            notes = [] if written else [f"In kgfe's notation, the repair is {row.repair}."]
            row = replace(row, repair=written, findings=[*notes, *row.findings])
        elif stand_ins:
            row = replace(row, repair=None)
        return row

    def _findings(self, value: Value) -> Iterator[str]:
        catalog = self.catalog
        for name in value.names:
            if catalog.stated.get(name) == "Target":
                yield f"Reads the target, {name}."
            elif (
                catalog.stated.get(own := name.removeprefix(f"{EARLIER}.")) == "Target"
                and CROSS_FITTED in value.notes
            ):
                yield f"Reads {own} in earlier rows or other folds, which must be known by then."
        unknown = self.discriminator.inference.unknown_columns(value.node)
        for name in columns_of(value.node):
            if not (catalog.is_described(name) or name in catalog.made_up or name in unknown):
                yield f"{name} is not described, so only its name was checked."
        for name in unknown:
            if name in catalog.made_up:
                continue
            if catalog.known and name not in catalog.known:
                hint = suggestion(name, catalog.known) if len(catalog.known) < 1_000 else ""
                yield f"{name}: not assessed, as there is no such column.{hint}"
            else:
                yield f"{name}: not assessed, as its meaning is unknown."
        for gap in value.gaps:
            yield f"Not assessed in full: cannot read {gap}."

    def _reason_accepted(self, verdict: Verdict) -> str:
        if concept := worded_concept(verdict, self.catalog.graph):
            return f"The graph knows it as {concept.label}. {concept.meaning}".strip()
        return GRADE_REASONS[verdict.grade or "unverified"]


def _column(each: DefinedColumn) -> tuple[str | None, str]:
    return each.name, each.location.file


def _as_amounts(node: Node) -> Node:
    if not (isinstance(node, Call) and reads_events(node)):
        return node
    args = tuple(map(_as_amounts, node.args))
    return Call(node.operator, (args[0], Constant(ALL)) if node.operator == "sum_over" else args)


def _breaks_rule(verdict: Verdict) -> bool:
    return not verdict.accepted and verdict.rule not in FLOORS


def _with_open_window(row: AuditRow, window: OpenWindow) -> AuditRow:
    reason = f"{window.function} at {window.location} has no end in time, and may read later rows."
    remedy = "Keep only the rows before the cut-off. If there are no others, record an exception."
    return _in_doubt(row, OPEN_WINDOW, reason, remedy)


def _with_open_timing(row: AuditRow, doubts: list[Doubt], is_cut_off_tied: bool) -> AuditRow:
    reason = " ".join(f"{d.column} may not be known at the cut-off: {d.why}." for d in doubts)
    remedy = (
        "Say in its description when it is known, compare its date with the cut-off in the code,"
        " or record an exception."
    )
    if not is_cut_off_tied:
        remedy = (
            "No date is stated to be the cut-off. Pass its column as `time` (--time), which may"
            f" settle this. Or {remedy[0].lower()}{remedy[1:]}"
        )
    return _in_doubt(row, OPEN_TIMING, reason, remedy)


def _in_doubt(row: AuditRow, rule: str, reason: str, remedy: str) -> AuditRow:
    """The row of a feature that may break a rule. It is not accepted."""
    row = replace(row, rules=list(dict.fromkeys([*row.rules, rule])))
    if row.verdict != "accepted":
        return replace(row, findings=[*row.findings, reason])
    return replace(
        row, verdict=NOT_ASSESSED, grade=None, score=0.0, rule=rule, reason=reason, remedy=remedy
    )


def _unread_row(each: DefinedColumn) -> AuditRow:
    gaps = "; ".join(map(str, each.value.gaps[:3]))
    is_code = bool(each.location.line or each.location.cell)
    remedy = "Write it out in plainer code, or check it yourself and record an exception."
    return AuditRow(
        each.text,
        NOT_ASSESSED,
        rule=UNREADABLE,
        reason=f"Cannot read {gaps}."
        if is_code or gaps[:1].islower() or gaps.endswith("()")
        else f"{gaps}.",
        remedy=remedy if is_code else "Write it in kgfe's infix, with the operators that it has.",
        name=each.name,
        rules=[UNREADABLE],
    )
