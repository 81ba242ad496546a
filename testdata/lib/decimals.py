"""The module decimal."""
import contextvars
import copy
import decimal
import math
import numbers
import pickle
import threading
from decimal import *
from fractions import Fraction

D = Decimal


def show(*sources):
    for source in sources:
        with localcontext(DefaultContext) as c:
            try:
                result = repr(eval(source))
            except Exception as e:
                result = f"{type(e).__name__}: {e}"
            print(source, "->", result, *(s.__name__ for s in c.flags if c.flags[s]))


class Money(Decimal):
    def __radd__(self, other):
        return "Money.__radd__"


class Strict(Context):
    pass


def assign(target, name, value):
    setattr(target, name, value)
    return target


show(
    "type(D.sqrt).__name__, isinstance(D(1), numbers.Number), isinstance(D(1), numbers.Real)",
    "[(c.__name__, [b.__name__ for b in c.__bases__]) for c in (Underflow, FloatOperation, DivisionUndefined)]",
    # Construction.
    "D(), D(-5), D(True), D(2**64), D(-2**63), D(0.1), D(-0.0), D(' 1_0.50\\n'), D('٣.٥e-2'), D('-.5'), D('5.')",
    "D('-snan012'), D('iNfinity'), D((1, (1, 2), -3)), D([0, [], 'F']), D(value='1e+5', context=None)",
    "D('1 0')", "D('.')", "D('1e9999999999999999999')", "D('x', ExtendedContext.copy())", "D(None)", "D(1, 2)",
    "D((2, (), 0))", "D((0, (10,), 0))", "D((0, (), 'x'))", "D((0, (), 1.0))", "D((0, ()))",
    "D.from_float(2.5), Money.from_float(3), type(Money.from_float(3)), type(Money(1) * 2)", "D.from_float('1')",
    "Context(prec=3).create_decimal('1.2345'), Context(prec=3).create_decimal_from_float(math.pi)",
    "Context().create_decimal(' 1')", "Context(traps=[FloatOperation]).create_decimal(1.5)",
    # Arithmetic.
    "D('1.10') + D('2.205'), 1 - D('1.00'), D('1.5') * -2, D(1) / 4, D('2.40') / 2, -D(0), abs(D('-1E+3'))",
    "D(1) / 3, D(2).sqrt(), D(2).ln(), D(1).exp(), D(2).log10(), D(2) ** D('0.5'), D('1.05') ** -30",
    "D(-7) // 2, D(-7) % 2, divmod(7, D('-2.5')), D(7).remainder_near(4), pow(D(7), 100, 13), D(2).fma(3, 4)",
    "D(2**64 - 1) + 1, D(2**64 - 1) * (2**64 - 1), D('9' * 28) + D('0.5'), D(1) + Money(1)",
    "D(1) / 0", "D(0) / 0", "D('1e40') // 1", "D('9e999999') * 10", "D('1e-999999') / 10**40", "D(1) + 1.0",
    "[D('2.665').quantize(D('.01'), mode) for mode in (ROUND_UP, ROUND_DOWN, ROUND_HALF_EVEN, ROUND_HALF_UP, ROUND_05UP)]",
    "D('1e30').quantize(D('.01'))", "D(1).quantize(1, 'up')", "D(1).max(1.5)", "D('1.500').normalize(), D(1).next_plus()",
    "round(D('2.5')), round(D('2.675'), 2), round(D(1250), -2), int(D('-9.9')), math.floor(D('-9.1')), int(D('1e30'))",
    "int(D('nan'))", "round(D('inf'))", "round(D(1), 1.0)", "float(D('snan'))", "float(D('0.1')), complex(D(2))",
    "D('-1.250').as_integer_ratio(), D('1.5e-30').as_integer_ratio(), D('-1.25').as_tuple(), D('nan').as_tuple()",
    # Comparisons and hashes.
    "D('1.0') == 1, D('0.5') == 0.5, D('0.1') == 0.1, D(2) == 2 + 0j, D('0.25') == Fraction(1, 4), D(1) == '1'",
    "D(1) < Fraction(4, 3), Fraction(4, 3) < D('1e999999'), D('nan') != D('nan'), D('-0') == 0, D(10**30) < 10**30 + 1",
    "D(1) < 1.5", "D('nan') < 1", "D('snan') == 1", "D(1) < 1j", "hash(D('snan'))",
    "hash(D('-1.00')), hash(D('0.375')) == hash(0.375), hash(D('1e60')) == hash(10**60), hash(D('1' * 50)) == hash(int('1' * 50))",
    # Text.
    "str(D('1e-7')), str(D('0.000001')), str(D('-0.00')), D('12345e2').to_eng_string(), Context(capitals=0).to_sci_string(D('1e9'))",
    "[format(D('-1234567.895'), spec) for spec in ('', ',.2f', '015,.1f', '*^16.3e', '.4', '.0%', 'n', '#.0f', '=+14')]",
    "format(D('-0.001'), 'z.1f'), format(D('nan'), '>6'), '%.2f %d %s' % ((D('1.255'),) * 3)", "format(D(1), 'd')",
    # Contexts.
    "BasicContext, ExtendedContext, Context(prec=5, rounding=ROUND_UP, Emin=-9, Emax=9, clamp=1, flags=[Inexact], traps=[])",
    "DefaultContext.traps, len(c.flags), c.traps == dict(DefaultContext.traps), c.flags == {1: 2}, c.flags is c.flags",
    "Context(prec=0)", "Context(Emin=1)", "Context(clamp=2)", "Context(prec='1')", "Context(traps=[int])", "Context(flags=())",
    "assign(Context(), 'traps', dict.fromkeys(c.traps, False))", "assign(Context(), 'flags', {})",
    "assign(Context(), 'other', 1)", "assign(Strict(), 'other', 1).other", "delattr(Context(), 'prec')", "setcontext(None)",
    "pickle.loads(pickle.dumps([D('-1.50'), Money('nan7'), Strict(prec=7), D(1).as_tuple()])), copy.deepcopy(D(1))",
    # The ends of the range.
    "Context(prec=MAX_PREC).divide(1, 8), Context(prec=MAX_PREC).sqrt(D('1.44')), Context(prec=MAX_PREC).power(2, 100)",
    "Context(prec=MAX_PREC).divide(1, 3)", "Context(prec=MAX_PREC).next_plus(1)", "format(D(1), f'.{MAX_PREC // 2}f')",
    "Context(Emax=MAX_EMAX).add(D(f'1e{MAX_EMAX}'), D(f'1e{MIN_ETINY}')), D(f'1e{MIN_ETINY}') < Fraction(1, 3)",
    "Context(prec=MAX_PREC, Emax=MAX_EMAX, Emin=MIN_EMIN, traps=[]).scaleb(D(f'1e{MIN_ETINY}'), -2 * (MAX_EMAX + MAX_PREC))",
    "Context(prec=MAX_PREC).power(2, 10**9)",
    "D(2) ** D('1e100')", "D('-1e100').exp()", "round(D(1), -2**63)",
)

with localcontext(prec=20_000):
    root = D(2).sqrt()
    print(str(root)[-20:], str(1 / root)[-20:], str(root * root)[-20:], int(D(3) ** 40_000) == 3**40_000 == D(3**40_000))


# A hot loop follows each way in which its context can change.
def thirds(change):
    seen = []
    with localcontext(Context(prec=6)):
        for i in range(4000):
            if i == 3000:
                change()
            try:
                result = D("12.345") * D("3.1") + i % 1, D("0.125").quantize(D(".01")), str(D("1e9")), f"{D('1e9'):.3}"
            except DecimalException as e:
                result = type(e).__name__
            if result not in seen:
                seen.append(result)
    print(seen)


def through_the_variable():
    (variable,) = [v for v, value in contextvars.copy_context().items() if value is getcontext()]
    variable.set(Context(prec=2))


thirds(lambda: assign(getcontext(), "prec", 3))
thirds(lambda: assign(getcontext(), "rounding", ROUND_UP))
thirds(lambda: assign(getcontext(), "capitals", 0))
thirds(lambda: assign(getcontext(), "Emax", 0))
thirds(lambda: getcontext().traps.update({Inexact: True}))
thirds(lambda: setcontext(Strict(prec=4)))
thirds(through_the_variable)

# A sum outgrows one word, then two, then the precision. Results that share memory keep their values.
with localcontext(prec=45):
    total, kept = D("0.01"), []
    for i in range(3000):
        total += total.scaleb(-1).quantize(D("0.01"), ROUND_UP) if total < 10**40 else total / 16
        if i % 300 == 0:
            kept.append(total)
    print(kept)

getcontext().prec = 5
contextvars.Context().run(lambda: print(D(1) / 3))
thread = threading.Thread(target=lambda: print(D(2) / 3))
thread.start()
thread.join()
setcontext(BasicContext)
print(D(1) / 3, getcontext() is BasicContext, BasicContext.flags[Inexact], decimal.HAVE_CONTEXTVAR)

print(repr(pow(2, Decimal(3), 5)))
