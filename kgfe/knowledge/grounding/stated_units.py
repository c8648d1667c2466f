"""Find the unit that a description or a header states."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import dropwhile

from kgfe.knowledge.grounding import homonyms
from kgfe.knowledge.grounding import words as w
from kgfe.knowledge.grounding.concept_units import suits
from kgfe.knowledge.grounding.guess import LABELS, TableContext, role_of
from kgfe.knowledge.grounding.noun_phrases import BRACKETS, Phrase, sentence
from kgfe.knowledge.units import Unit
from kgfe.knowledge.units.basis import ZEROS
from kgfe.knowledge.units.reader import MAGNITUDES, prices_in

_INTRODUCED = re.compile(
    r"(?:,\s+in|\bunits?\s*[:=]|\b(?:expressed|measured|given|stored|held) (?:as|in))\s+", re.I
)
_AS_A = re.compile(r"\bas an?\s+(?=percent|fraction|%)", re.I)
_IN = re.compile(r"\bin\s+", re.I)
_END_OF_UNIT = re.compile(
    r"[,;:]\s|\n|(?<!deg)\.\s+(?=[A-Z])|\.?\s*$"
    r"|\s\((?!\d)|\s\((?=[^)]*(\bper\b|=)|\d{1,3}(\.\d+)? ?(to|-|–) ?\d)"  # not "$ (1982-84)"
)
_NEXT_CLAUSE = re.compile(r"[,;]\s+|(?<=[a-z]{4})\.\s+|\s[-–—]\s")
_ROUNDED = re.compile(r"(?<=nearest [$£€])[\d,]*\d|(?<=nearest )[\d,.]*\d (?=[A-Za-z])")
"""In "to the nearest $1,000", the number is no scale."""
_PER_THING = re.compile(r" per ([a-z]{3,})(?= (per|a) (hour|day|week|month|year)\b)")
"""The "per head" of "kg per head per day"."""
_EACH = w.THINGS | w.PEOPLE | w.LISTS["lots"]
_CLOSING = re.compile(r"(?:, |\()(?:in )?([^\s,()]+?(?: [^\s,()]+?){0,2})\)?\.?$")
_AFTER_A_UNIT = w.LINKS - {"per", "a", "an", "each", "over", "and", "or"}
_NOT_A_UNIT = re.compile(r"(an?|the|one|\d{1,3})\s+(second|minute|hour|day|week|month|year)", re.I)
_PER_SPACE = re.compile(r"(?:number of )?([a-z]+) (per .*)", re.I)
_LEADING = re.compile(r"((?:square |cubic )?[a-z]{3,}s) (?:of|spent|paid|earned|owed)\b", re.I)
_PLAINLY_LEADING = re.compile(
    rf"((?:square |cubic )?(?:{'|'.join(w.LISTS['only_units'])})s) "
    rf"(?:[a-z]+ed|{'|'.join(w.PARTICIPLES | w.LINKS)})\b",
    re.I,
)
"""A unit before a participle or a preposition: "Miles driven", and not "Miles band"."""
_MINOR = re.compile(r"\b(in|integer|whole) (cents|pence|minor units) \([A-Z]{3}\)")
_WORTH = re.compile(r"\b(?:dollar|euro)(?= (?:value|amount|cost|volume)\b)", re.I)
_EXCHANGE = re.compile(r"[A-Z]{3} per [A-Z]{3}\b")
_THOUSANDS = re.compile(r"(1,?|')?000'?s")
_MULTIPLES = re.compile(r"(thousand|million|billion)s of\b", re.I | re.A)
_DIVIDED = re.compile(r" divided by (1[0,]{1,12})(?=\)?\.?$)")
_DATED = re.compile(r"(19|20)\d\d\b")
_FIGURE = r"[<>=]*\d[\d.,+–-]*(st|nd|rd|th)?"
_BEFORE_A_NOUN = re.compile(rf"per|last|past|a|the|that|each|{_FIGURE}|.*'s")
_NAME = re.compile(r"\b(for|on|at|by|from|to|with) [A-Z]{2,3}$")
_WINDOW = re.compile(r"\b(in|during|over) the (last|past|previous|prior) \w+ [a-z]+$")
_CODE = re.compile(r"(?<=[a-z_. ])[A-Z]{2,3}$")
_LIKE_A_UNIT = re.compile(r"(\(|, in )\w{1,6}/\w{1,6}(\)|\.?$)|[(,] ?in \w+s(\)|\.?$)")
_PRESSURE_ZERO = re.compile(r"\b(ga(u)?ge|abs|absolute)( pressure|$)|(?<=pressure )(gauge|abs)")
_PRICES = re.compile(
    r"\b(19|20)\d\d([-/–]\d{2,4})? prices|\b(base year|prices of|chained) (19|20)\d\d\b"
    r"|\b(current|nominal) prices",
    re.I,
)
_REMARK = re.compile(
    r" (rms|peak|ac|dc|p\.a|pcm|by (volume|mass|weight)|\w+-to-\w+|over the .*)$", re.I
)
_OPENS_NO_UNIT = re.compile(r"(?!10(\^|\*|00))[\d.]+|(an?|per(?! (cent|mille))|the|in|units?) ")
_ACRONYM = re.compile(r"\b[A-Z]{4,}\b")
_TOKEN = re.compile(r"[^\s_.]+")
_PREFIXED = re.compile(r"[ _.(]k[A-Z][A-Za-z]{1,4}\)?$")
_SYMBOL = re.compile(r"[(\[][smKVWh][)\]]")
_OPENS_A_UNIT = ("sq", "square", "cubic", "cu", "deg", "degrees", "mm")
_OTHER_MONEY = frozenset({"dollar", "usd", "cad"})
"""Currencies of the countries that weigh in pounds."""
_PERIOD_MARKS = {
    "fortnight": r"\bevery (two|2|other) weeks?\b|\b(per|a|each|every) fortnight\b",
    "6 month": r"\b(every|per|each) (six|6) months\b|\b(semi.?annual|half.?yearly|six.monthly)",
    "year": r"\bp\.a\b|\bper annum\b",
    "month": r"\bpcm\b|\bper calendar month\b",
}
_SYMBOLS = ("%", "$", "€", "£")


@dataclass(frozen=True)
class Stated:
    unit: Unit
    text: str
    """As it stands in the header or description."""
    sure: bool = True
    """If false, it may be an ordinary word, and counts only with a concept that it suits."""
    word: str = ""
    """Where `text` is empty, the word inside a header that states it."""

    @property
    def written(self) -> str:
        return (self.text or self.word).strip("()[] _") or str(self.unit)


def readings(
    text: str, is_header: bool, context: TableContext
) -> Iterator[tuple[Phrase, Stated | None]]:
    """Each spelling of the text, with the unit that it states. A doubtful unit may be a word."""
    stated = (in_header if is_header else in_description)(text, context)
    if stated:
        for phrase in context.phrases(text, is_header, stated.text):
            yield (rest := phrase.without(stated.word)), _as_meant(stated, rest, context)
    sure = stated if stated and stated.sure else None
    for phrase in context.phrases(text, is_header) if is_header or not sure else ():
        own = sure or _counted_time(phrase, context) or _counted_density(phrase, context)
        yield phrase, own and _as_meant(own, phrase, context)


def in_description(text: str, context: TableContext) -> Stated | None:
    stated = _in_description(_ROUNDED.sub("", text), context)
    if not stated and (thing := _PER_THING.search(text)) and _is_a_thing(thing[1], context):
        stated = _in_description(text.replace(thing[0], "", 1), context)
    stated = stated and _settled(stated, sentence(text, stated.text), text, context)
    return stated and _in_multiples(stated, text)


def _is_a_thing(word: str, context: TableContext) -> bool:
    return context.lexicon.is_word(word) and not context.graph.find_unit(word)


def in_header(text: str, context: TableContext) -> Stated | None:
    if not (stated := _in_header(text, context)):
        return None
    rest = context.phrases(text, True, stated.text)[0].without(stated.word)
    return _settled(stated, rest, text, context)


def _as_meant(stated: Stated, phrase: Phrase, context: TableContext) -> Stated | None:
    """Adjust a unit to its quantity: square pixels, miles a year, sterling, a price per kg."""
    unit, graph = stated.unit, context.graph
    if unit.kind == "angle" and {"temperature", "dew"} & set(phrase.words):
        return None
    if unit.text == "pixel" and "area" in phrase.heads:
        return replace(stated, unit=unit**2)
    if role_of(unit) == "measure" and " per " not in stated.text and (span := period(phrase)):
        rate, named = unit / graph.unit(span), context.lexicon.matches(phrase)
        if any(m.concept.role and suits(m.concept, rate, context) for m in named) or not (
            phrase.nouns or not phrase.is_header
        ):
            return replace(stated, unit=rate)
    if "pound" in stated.text.lower() and not unit.currency and _is_sterling(phrase, context):
        return replace(stated, unit=graph.unit("GBP") * (unit / graph.unit("lb")))
    goods = any(unit.like(graph.unit(text)) for text in ("kg", "m", "m**2", "m**3", "kWh"))
    if phrase.head in w.TARIFFS and goods and stated.sure:
        return replace(stated, unit=graph.unit("money") / unit)
    is_timed = unit.like(graph.unit("s")) and phrase.has(w.SPANS)
    is_current = unit.text == "A" and "current" in phrase.words
    is_sure = stated.sure or is_timed or is_current or bool(_SYMBOL.fullmatch(stated.text))
    return replace(stated, sure=is_sure)


def _is_sterling(phrase: Phrase, context: TableContext) -> bool:
    """Whether pounds are money. In a table of money they are, unless something is weighed."""
    roles = {match.concept.role for match in context.lexicon.matches(phrase) if not match.aside}
    if w.MONEY.intersection(phrase.heads) or roles - {None} == {"money"}:
        return True
    is_weighed = not w.LISTS["weighed"].isdisjoint(w.stems(w.split(phrase.text)))
    is_british = context.mentions(w.MONEY, 2) and not context.mentions(_OTHER_MONEY)
    return is_british and not is_weighed


def _settled(stated: Stated, rest: Phrase, text: str, context: TableContext) -> Stated | None:
    """Resolve an ambiguous unit by the rest of the text. None if it stays ambiguous."""
    spelling = re.sub(r"^in ", "", (stated.text or stated.word).strip("()[] _.").replace("_", " "))
    is_introduced = f"in {spelling}" in text
    if not is_introduced and homonyms.is_an_abbreviation(stated.unit, spelling, rest, context):
        return None
    if senses := homonyms.senses(spelling, context):
        left = homonyms.likeliest(senses, rest, context)
        if not any(senses[unit].is_usual for unit in left):
            return replace(stated, unit=left[0], sure=True) if len(left) == 1 else None
    return replace(stated, unit=_with_basis(stated.unit, text, context))


def _with_basis(unit: Unit, text: str, context: TableContext) -> Unit:
    """Add a basis that is stated elsewhere: "Gauge pressure, in kPa", "USD, 2015 prices"."""
    said = _PRESSURE_ZERO.search(" ".join(w.split(text)))
    if said and not unit.basis and unit.like(context.graph.unit("Pa")):
        return unit.on(ZEROS["gauge" if said[0].startswith("g") else "absolute"])
    if unit.currency and not unit.basis and (dated := _PRICES.search(text)):
        return unit.on(prices_in(dated[0]))
    return unit


def _in_description(text: str, context: TableContext) -> Stated | None:
    plain = BRACKETS.sub(";", text).replace(" ;", "; ")
    marks = [*_INTRODUCED.finditer(text), *_AS_A.finditer(text)]
    clauses = re.split(r"[,;:]\s+", text)[1:]
    found = (
        *(_after(text[mark.end() :], context) for mark in marks),
        *_in_brackets(text, context),
        *(_after(plain[mark.end() :], context, loose=True) for mark in _IN.finditer(plain)),
        *(_whole(clause, context, alone=len(clauses) == 1) for clause in clauses),
    )
    first = next(filter(None, found), None)
    if (not first or not first.sure) and (closing := _after_a_comma(text, context)):
        return closing
    return first or _in_passing(text.rstrip(". "), context)


def _after_a_comma(text: str, context: TableContext) -> Stated | None:
    """A unit that opens a later clause, with or without a remark: "Vibration, mm/s RMS"."""
    subject, *clauses = _NEXT_CLAUSE.split(BRACKETS.sub("", text).rstrip(". "))
    role = w.ROLE_NOUNS.get(w.stem(subject.rpartition(" ")[2].lower()))
    if role in (*LABELS, "time") and w.ROLE_NOUNS.get(sentence(subject).head) != role:
        role = None  # Its last word is not what it is about, as in "Yield on the lock date".
    if ":" in subject or role in (*LABELS, "time") or sum(len(c) < 3 for c in clauses) > 1:
        return None
    for clause in clauses:
        words = clause.split()
        words = words[1:] if words[:1] == ["in"] and w.BEFORE_A_UNIT.intersection(words) else words
        words = list(dropwhile(lambda word: word.lower() in w.BEFORE_A_UNIT, words))
        bare = _REMARK.sub("", " ".join(words))
        stated = None if _OPENS_NO_UNIT.match(bare) else _after(bare, context)
        if stated and _is_no_word(stated):
            return stated
    return None


def _is_no_word(stated: Stated) -> bool:
    """Whether it can only be a unit, as "days" and "Wh" can, and "day" and "each" cannot."""
    return stated.unit.kind != "count" and stated.text.lower() not in ("in", *w.TIME_UNITS)


def _in_multiples(stated: Stated, text: str) -> Stated:
    """Apply a factor that is stated elsewhere: "Millions of air miles", "..., divided by 10"."""
    if (opening := _MULTIPLES.match(text)) and opening[1] not in stated.text:
        return replace(stated, unit=stated.unit.times(MAGNITUDES[opening[1].lower()]))
    if stated.unit.currency and stated.unit.scale == 1 and _MINOR.search(text):
        return replace(stated, unit=stated.unit.times(0.01))
    if divided := _DIVIDED.search(text):
        unit = stated.unit.times(int(divided[1].replace(",", "")))
        joined = stated.text + divided[0]
        return Stated(unit, joined if joined in text else stated.text, stated.sure)
    return stated


def is_unread(phrase: Phrase, context: TableContext) -> bool:
    """Whether it states a unit that is unknown or unclear, so that no other may be guessed."""
    text = phrase.text
    if phrase.is_header:
        return bool(_PREFIXED.search(text)) and in_header(text, context) is None
    found = _LIKE_A_UNIT.search(text) or _in_description(text, context)
    return bool(found) and in_description(text, context) is None


def closing_words(description: str) -> str:
    """What stands where a unit would: "NTU", in "Turbidity, NTU" and in "Turbidity (NTU)"."""
    found = _CLOSING.search(description)
    return found[1] if found else ""


def _in_passing(text: str, context: TableContext) -> Stated | None:
    """A unit that no word introduces: "Grams of fat", "Dollar value of", "Rainfall mm"."""
    if (found := _WORTH.search(text) or _EXCHANGE.match(text)) and (
        unit := context.graph.find_unit(found[0])
    ):
        return Stated(unit, found[0])
    ending = None if _NAME.search(text) or _WINDOW.search(text) else _ending(text, context)
    leading = _LEADING.match(text) or _PLAINLY_LEADING.match(text)
    found = None if ending and ending.sure else leading
    unit = context.graph.find_unit(found[1]) if found else None
    if found and unit and unit.dimension and w.stem(found[1].lower()) not in w.TIME_UNITS:
        is_rate = re.search(r" (per|an?|each|every) |ly$", text) and not unit.currency
        rate = period(sentence(text)) if is_rate else None
        if rate or " per " not in text or unit.currency:
            return Stated(unit / context.graph.unit(rate) if rate else unit, found[1])
    return ending


def _find(spelling: str, context: TableContext) -> Unit | None:
    return context.graph.find_unit("thousands" if _THOUSANDS.fullmatch(spelling) else spelling)


def _in_header(text: str, context: TableContext) -> Stated | None:
    if bracketed := next(filter(None, _in_brackets(text, context)), None):
        return bracketed
    if BRACKETS.search(text):
        return None
    ending = _ending(text, context, header=True)
    return ending if ending and ending.sure else _inside(text, context) or ending


def _inside(header: str, context: TableContext) -> Stated | None:
    """A plain unit that does not stand alone at the end, as in `km_driven` and `wtkg`."""
    words = context.phrases(header, True)[0].written
    for before, word in zip(["", *words], words, strict=False):
        spelling = w.SHORT_FORMS.get(word, word)
        if spelling in w.SUFFIXES - {"percent"} and before != "per" and not before.isdigit():
            unit = None if "per" in words else context.graph.find_unit(spelling)
            sure = len(word) > 2 or word in ("km", "kg", "kw", "sf", "cm", "mm", "lb")
            return Stated(unit, "", sure, word) if unit else None
    return None


def _counted_time(phrase: Phrase, context: TableContext) -> Stated | None:
    """The unit of a phrase that counts time, such as `days_overdue` or "Years at the address"."""
    for position, word in enumerate(phrase.spelt):
        before = phrase.words[:position]
        if any(other in w.LINKS - {"of"} or other.isdigit() for other in before):
            break
        if w.is_plural(word) and w.stem(word) in w.TIME_UNITS:
            if not phrase.is_header and w.stem(word) not in phrase.heads and position:
                break
            rate = period(phrase) if {"per", "a"} & set(phrase.words) else None
            return Stated(context.graph.unit(f"{word}/{rate}" if rate else word), word)
    return None


def _counted_density(phrase: Phrase, context: TableContext) -> Stated | None:
    """The unit of a count per length or area, such as "Trees per hectare"."""
    found = _PER_SPACE.match(phrase.text)
    if not found:
        return None
    role = w.ROLE_NOUNS.get(w.stem(found[1].lower()))
    if role != "count" and (role or not w.is_plural(found[1])):
        return None
    stated = _after(found[2], context)
    spaces = map(context.graph.unit, ("1/m", "1/m**2"))
    if stated is None or not any(map(stated.unit.like, spaces)):
        return None
    return _in_multiples(stated, phrase.text)


def period(phrase: Phrase) -> str | None:
    """The period that a phrase states: month, for "monthly" and for "per month"."""
    if phrase.is_header and (table := re.match(r"[^\W_]+_\w+\.(?=\w)", phrase.text)):
        # In `annual_reviews.stock`, only the table is annual.
        own = phrase.text[table.end() :]
        phrase = replace(phrase, text=own, words=tuple(w.stems(w.spelt_out(w.split(own)))))
    words = w.stems(w.split(phrase.text))
    for before, word in zip(["", *words], words, strict=False):
        if before in ("per", "a", "an", "each", "every") and word in w.TIME_UNITS:
            return word
    for span, mark in _PERIOD_MARKS.items():
        if re.search(mark, " ".join(words) if phrase.is_header else phrase.text, re.I):
            return span
    clauses = re.split(r"[,;(]\s*|\)", phrase.text.lower())  # As in "Income, monthly, in EUR".
    return next((w.PERIODS[word] for word in (*phrase.words, *clauses) if word in w.PERIODS), None)


def _in_brackets(text: str, context: TableContext) -> Iterator[Stated | None]:
    for match in reversed(list(BRACKETS.finditer(text))):
        inner = (match[1] or match[2] or "").strip()
        stated = _after(re.sub(r"^in\s+|(?<=\s)in an?(?=\s)", _per, inner), context)
        stated = stated or _beside_a_remark(inner, context)
        is_letters = re.fullmatch(r"\w?([,;] \w)*", inner)  # "(A)" and "(A, B, C)" may be labels
        yield stated and Stated(stated.unit, match[0], not is_letters)


def _beside_a_remark(text: str, context: TableContext) -> Stated | None:
    """An unambiguous unit after a remark or beside an acronym: "seated, mmHg", "% NGSP"."""
    rest = _ACRONYM.sub(lambda word: word[0] if _find(word[0], context) else "", text)
    parts = re.split(r"[,;]\s+", rest.strip())
    stated = _whole(parts[-1], context, alone=True) if len(parts) < 3 else None
    return stated if stated and stated.sure and stated.text != text else None


def _per(match: re.Match) -> str:
    """Replace "in a" by "per", and drop a leading "in"."""
    return "per" if match.start() else ""


def _after(text: str, context: TableContext, loose: bool = False) -> Stated | None:
    """The longest unit that the text starts with, if what follows leaves it as it is."""
    words = _END_OF_UNIT.split(text, maxsplit=1)[0].split()[:12]
    if _NOT_A_UNIT.match(text) or (loose and words[:1] in (["a"], ["an"], ["the"])):
        return None
    for length in range(len(words), 0, -1):
        spelling = " ".join(words[:length])
        if spelling.isdigit() or (unit := _find(spelling, context)) is None:
            continue
        rest = [word.lower() for word in words[length:]]
        if rest[:2] == ["divided", "by"] and not _DIVIDED.search(text):
            return None
        if loose and spelling in w.TIME_UNITS:
            return Stated(unit, spelling, sure=False) if not rest else None
        compound = len(unit.terms) > 1 and rest[:1] != ["per"]
        per_thing = rest[:1] == ["per"] and len(rest) == 2 and rest[1].isalpha()
        per_thing = per_thing and w.stem(rest[1]) in _EACH
        ends_here = not rest or rest[0] in _AFTER_A_UNIT or compound or per_thing
        return Stated(unit, spelling) if ends_here else None
    return None


def _whole(clause: str, context: TableContext, alone: bool) -> Stated | None:
    """Read a whole clause as a unit. A full name, or a symbol such as kPa, is sure if `alone`."""
    spelling = re.sub(r"^\d+ (or|to) \d+ (?=[a-z]+$)", "", clause.strip(". "))
    if _THOUSANDS.fullmatch(spelling) or _DATED.match(spelling):
        unit = _find(spelling, context)
        return Stated(unit, spelling) if unit and (unit.currency or not unit.dimension) else None
    unit = None if spelling[:1].isdigit() else context.graph.find_unit(spelling)
    if unit is None:
        return None
    no_word = len(spelling) > 2 and not spelling[1:].islower() and not spelling.isupper()
    in_full = len(spelling) > 4 and w.is_plural(spelling)
    sure = alone and bool(unit.dimension) and (in_full or no_word)
    return Stated(unit, spelling, sure or _is_plain([spelling]) or len(unit.terms) > 1)


def _ending(text: str, context: TableContext, header: bool = False) -> Stated | None:
    """The unit in the last few words, as in `glucose_mg_dl` and `AreaSqFt`."""
    tokens = _TOKEN.findall(w.uncamel(text).replace("-", " ") if header else text)
    for start in range(max(len(tokens) - 4, 0), len(tokens)):
        tail, before = tokens[start:], "".join(tokens[start - 1 : start]).lower()
        if tail[0][0].isdigit() or tail[0].lower() in w.LINKS - {"in", "a"}:
            continue
        if unit := _read_ending(tail, context):
            if _BEFORE_A_NOUN.fullmatch(before) or _is_no_unit(text, context):
                return None
            sure = _is_plain(tail) and (start > 0 or (header and (len(text) > 2 or text.islower())))
            return Stated(unit, _as_written(text, tail), sure)
    return None


def _read_ending(tail: list[str], context: TableContext) -> Unit | None:
    if len(tail) == 1:
        word = tail[0]
        spellings = [word, word.upper(), word.lower(), w.SHORT_FORMS.get(word.lower(), "")]
    elif len(tail) == 2 and tail[1].lower() in w.DIVISORS and tail[0].lower() in w.DIVIDENDS:
        spellings = ["/".join(tail)]
    elif tail[0].lower() in _OPENS_A_UNIT or "per" in tail:
        spellings = [" ".join(tail)]
    else:
        return None
    return next(filter(None, map(context.graph.find_unit, filter(None, spellings))), None)


def _is_plain(tail: list[str]) -> bool:
    word = w.SHORT_FORMS.get(tail[0].lower(), tail[0].lower())
    symbolic = any(sign in word for sign in (*_SYMBOLS, "/", "°"))
    return len(tail) > 1 or word in w.SUFFIXES or symbolic


def _is_no_unit(header: str, context: TableContext) -> bool:
    """Whether other headers show that an ending is no unit, as `wait_max` does for `wait_min`."""
    if _ends_in_a_code(header, context):
        return True
    header = header.lower()
    siblings = (("min", "max"), ("m2", "m1"), ("m3", "m1"))
    return any(
        header.endswith(end) and header.removesuffix(end) + other in context.headers
        for end, other in siblings
    )


def _ends_in_a_code(header: str, context: TableContext) -> bool:
    """Whether other headers show that an ending is a code, as `salesNY` does for `salesMI`."""
    if not (code := _CODE.search(header)):
        return False
    stem = header[: code.start()].lower()
    ends = [h[len(stem) :] for h in context.headers if len(h) == len(header) and h.startswith(stem)]
    return any(
        end.isalpha() and end not in context.lexicon.known and not context.graph.find_unit(end)
        for end in ends
        if end != code[0].lower()
    )


def _as_written(text: str, tail: list[str]) -> str:
    found = re.search(r"[\s_.-]*".join(map(re.escape, tail)) + r"[\s_.-]*$", text, re.I)
    return found[0] if found else ""
