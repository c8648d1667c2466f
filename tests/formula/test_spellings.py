import pickle
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgfe.errors import FormulaError
from kgfe.formula import (
    OPERATORS,
    Call,
    Column,
    Constant,
    canonical,
    parse,
    parse_infix,
    parse_rpn,
    to_crpn,
    to_infix,
    to_words,
)

NAMES = st.sampled_from(["a", "log", "a b", "`", "体重", "0", "-", ""]) | st.text(max_size=4)
LEAVES = (
    NAMES.map(Column)
    | st.floats(allow_nan=False, allow_infinity=False).map(Constant)
    | st.text(max_size=3).map(Constant)
)


@st.composite
def calls(draw, operands):
    operator = OPERATORS[draw(st.sampled_from([*OPERATORS, *["-", "**", "neg", "/", ">"] * 6]))]
    count = operator.arity + (draw(st.integers(0, 2)) if operator.variadic else 0)
    return Call(operator.name, tuple(draw(operands) for _ in range(count)))


TREES = calls(LEAVES | calls(LEAVES | calls(LEAVES)))
WORDS = st.sampled_from([*OPERATORS, *"(),:-`'\" ", "a", "1", "1e999", ".5", "3"])


def shuffled(node, random):
    if not isinstance(node, Call):
        return node
    args = [shuffled(arg, random) for arg in node.args]
    if OPERATORS[node.operator].commutative:
        random.shuffle(args)
    return Call(node.operator, tuple(args))


@given(TREES)
def test_print_then_parse_gives_the_same_tree(tree):
    assert parse_infix(to_infix(tree)) == tree
    assert parse_rpn(to_crpn(tree)) == canonical(tree)
    assert to_crpn(parse(to_crpn(tree))) == to_crpn(tree)
    assert pickle.loads(pickle.dumps(tree)) == tree
    assert to_words(tree, {}) is not None


@given(TREES, st.randoms(use_true_random=False))
def test_commutative_order_does_not_change_the_crpn(tree, random):
    assert to_crpn(shuffled(tree, random)) == to_crpn(tree)


@given(st.text() | st.lists(WORDS).map("".join) | st.lists(WORDS).map(" ".join))
def test_any_text_gives_a_tree_or_our_error(text):
    for parser in (parse_infix, parse_rpn):
        with suppress(FormulaError):
            tree = parser(text)
            assert parse_infix(to_infix(tree)) == tree


@pytest.mark.parametrize(
    ("infix", "crpn"),
    [
        ("c * (b + a)", "a b + c *"),
        ("-a ** 2", "a 2 ** neg"),
        ("a - b - c", "a b - c -"),
        ("a ** b ** c", "a b c ** **"),
        ("mean(c, a, b)", "a b c mean:3"),
        ("2 * `log` - -1", "`log` 2 * -1 -"),
    ],
)
def test_known_spellings(infix, crpn):
    assert to_crpn(parse(infix)) == crpn
    assert to_infix(parse(infix)) == infix


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a +", "ends too early"),
        ("a ^ 2", r"write powers with \*\*"),
        ("sqr(a)", "Did you mean 'sqrt'"),
        ("log(a, b)", "takes 1 operand"),
        ("a < b < c", "do not chain"),
        ("__import__('os').system('x')", "Cannot read"),
        ("(" * 5000 + "a" + ")" * 5000, "nests more than"),
        ("-" * 5000 + "a", "nests more than"),
        ("a" + "+a" * 5000, "nests more than"),
        ("a" * 30_000, "longer than"),
    ],
    ids=lambda text: text[:20],
)
def test_errors_name_their_cause(text, message):
    with pytest.raises(FormulaError, match=message):
        parse(text)


def test_the_deepest_formula_can_be_written_and_read():
    tree = parse("a - (" * 149 + "a - b" + ")" * 149)
    assert parse(to_infix(tree)) == parse_rpn(to_crpn(tree)) == tree


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("net pay / 2", "backticks"),
        ("pay$ / 2", "backticks"),
        ("a / b)", "no bracket is open"),
        ("(a) (b)", r"expected an operator\.$"),
        ('smoker = "yes"', "compare with =="),
        ('smoker == "yes', "never closed"),
    ],
)
def test_only_an_odd_name_is_told_to_use_backticks(text, hint):
    with pytest.raises(FormulaError, match=hint):
        parse_infix(text)
