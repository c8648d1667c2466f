"""Users' and models' text, kept as text in Markdown and in a terminal."""

import html
import re
import unicodedata

MARKUP = re.compile(r"[\\`*\[\]|~#$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|^[-+=](?![0-9])")
BACKTICKED = re.compile(r"`([^`]+)`")
BIDI = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"


def one_line(value: object) -> str:
    """With no control character, and none that reorders the text around it. None is empty."""
    text = "" if value is None else str(value)
    return text if text.isprintable() else "".join(map(_visible, text))


def _visible(character: str) -> str:
    if character.isspace():
        return " "
    hidden = character in BIDI or unicodedata.category(character) in ("Cc", "Cs")
    return ascii(character)[1:-1] if hidden else character


def markdown_text(value: object) -> str:
    """Safe in a paragraph, a heading or a table's cell."""
    return _escaped(one_line(value).strip())


def markdown_code(value: object) -> str:
    """A code span, or escaped text where renderers disagree about what a span may hold."""
    text = one_line(value).strip()
    if not text or re.search(r"[|\\]|\]\(|<[^ =]", text):
        return markdown_text(text)
    fence, pad = _fence(text, 1), " " * ("`" in text)
    return f"{fence}{pad}{text}{pad}{fence}"


def html_prose(value: object) -> str:
    """Escaped text, with what stands in backticks set as code."""
    return BACKTICKED.sub(r"<code>\1</code>", html.escape(one_line(value)))


def markdown_prose(value: object) -> str:
    """As `markdown_text`, with what stands in backticks kept as code."""
    pieces = BACKTICKED.split(one_line(value).strip())
    pieces[::2] = map(_escaped, pieces[::2])
    pieces[1::2] = map(markdown_code, pieces[1::2])
    # Spans that touch would run together.
    return markdown_text(value) if "``" in one_line(value) else "".join(pieces)


def _escaped(text: str) -> str:
    return html.escape(MARKUP.sub(r"\\\g<0>", text), quote=False)


def markdown_block(text: str, language: str = "text") -> str:
    fence = _fence(text, 3)
    return "\n".join([fence + language, *map(one_line, text.split("\n")), fence])


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
