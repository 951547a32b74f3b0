"""Random C programs that are fully defined, but for what all compilers for 64-bit Linux do alike:
an integer wraps when it is cast to a signed type, and a negative one shifts right with its sign."""

import random
from collections.abc import Callable

from c_model import BOOL, I32, I64, INTEGERS, U32, U64, Integer, Value, common, converted, promoted, unsigned, value

INPUTS, ITEMS, CASES = 8, 8, 40


def words(text: str) -> list[str]:
    return text.split()


# Each means something to OpenCL or to CUDA, and nothing to C.
NAMES = words("""barrier half local global kernel constant private read_only blockIdx threadIdx warpSize class new
this template and_eq namespace dot step mix clamp min max length select any all uint uchar float4 sampler_t
MAXFLOAT CLK_R pipe generic vec_step as_int mad rotate x row try operator""")

PREAMBLE = """#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <stdalign.h>
#include <stdbool.h>
#include "stddef.h"
#include <stdlib.h>
#include <string.h>
#include <tgmath.h>
#define WIDE long
#define CAT(a, b) a##b
#define QUOTE(...) #__VA_ARGS__
#define EXPANDED(...) QUOTE(__VA_ARGS__)
#define SECOND(a, b, ...) b
#define APPLY(f, ...) f(__VA_ARGS__)
#define SAME(x) (x)
FERRY_FUNC uint32_t bits_of(float x) { uint32_t bits; memcpy(&bits, &x, sizeof x); return bits; }
FERRY_FUNC float plain_zero(float x) { uint32_t b = bits_of(x) << 1 ? bits_of(x) : 0; memcpy(&x, &b, 4); return x; }
"""

LIMITS = {
    I32: words("""CHAR_BIT SCHAR_MIN SCHAR_MAX UCHAR_MAX SHRT_MIN SHRT_MAX USHRT_MAX INT_MIN INT_MAX INT8_MIN UINT8_MAX
        INT16_MIN UINT16_MAX INT32_MIN INT_LEAST16_MAX INT_FAST8_MIN FLT_RADIX FLT_MANT_DIG FLT_DIG FLT_MIN_EXP
        FLT_MAX_EXP FLT_MIN_10_EXP FLT_MAX_10_EXP FLT_DECIMAL_DIG DBL_MANT_DIG DBL_DIG DBL_MIN_EXP DBL_MAX_EXP
        DBL_MIN_10_EXP DBL_MAX_10_EXP DBL_DECIMAL_DIG FP_NAN FP_INFINITE FP_ZERO FP_SUBNORMAL FP_NORMAL true false
        INT8_C(5) UINT16_C(7) 'a' '\\n' '\\x7f' '\\0'"""),
    U32: words("UINT_MAX UINT32_MAX UINT_LEAST32_MAX UINT32_C(9)"),
    I64: words("LONG_MIN LONG_MAX LLONG_MIN LLONG_MAX INT64_MIN INT_FAST16_MAX INTPTR_MIN INTMAX_MAX INT64_C(3)"),
    U64: words("ULONG_MAX ULLONG_MAX UINT64_MAX SIZE_MAX UINT_FAST32_MAX UINTMAX_C(4)"),
}
REAL_LIMITS = words("FLT_MAX FLT_MIN FLT_EPSILON INFINITY HUGE_VALF")


class Generator:
    def __init__(self, seed: int, has_f64: bool) -> None:
        self.random = random.Random(seed)
        self.has_f64 = has_f64
        self.variables: list[Value] = []
        self.reals: list[str] = []
        self.tables: list[tuple[str, Integer]] = []
        self.structs: list[tuple[str, list[tuple[str, Integer]]]] = []
        self.constants: list[Value] = []

    def one_of(self, text: str) -> str:
        return self.random.choice(words(text))

    def spell(self, kind: Integer) -> str:
        return self.random.choice(kind.spellings)

    def cast(self, of: Value, kind: Integer) -> Value:
        return value(f"(({self.spell(kind)}){of.text})", kind, of.low, of.high)

    def literal(self) -> Value:
        number = self.random.getrandbits(self.random.choice([2, 5, 8, 16, 31, 32, 40, 63, 64]))
        suffix = self.random.choice(["", "", "u", "L", "ll", "LL", "UL", "ULL", "llu"])
        is_decimal = self.random.random() < 0.5 and (number <= I64.high or "u" in suffix.lower())
        kinds = [I32, U32, I64, U64][2 if "l" in suffix.lower() else 0 :]
        kinds = [k for k in kinds if (not k.is_signed if "u" in suffix.lower() else k.is_signed or not is_decimal)]
        digits = str(number) if is_decimal else self.random.choice([hex(number), f"0{number:o}"])
        text = f"CAT({digits}, {suffix})" if self.random.random() < 0.2 else digits + suffix
        return value(f"({text})", next(kind for kind in kinds if number <= kind.high), number)

    def limit(self) -> Value:
        kind = self.random.choice(list(LIMITS))
        return value(self.random.choice(LIMITS[kind]), kind)

    def masked(self, depth: int, mask: int) -> Value:
        return value(f"((int)({self.integer(depth).text} & {mask}))", I32, 0, mask)

    def arithmetic(self, depth: int) -> Value:
        a, b, op = self.integer(depth), self.integer(depth), self.random.choice("+-*")
        kind = common(a.kind, b.kind)
        x, y = converted(a, kind), converted(b, kind)
        ends = [{"+": p + q, "-": p - q, "*": p * q}[op] for p in (x.low, x.high) for q in (y.low, y.high)]
        if kind.is_signed and not kind.low <= min(ends) <= max(ends) <= kind.high:
            return value(f"({self.cast(a, unsigned(kind)).text} {op} {b.text})", unsigned(kind))
        return value(f"({a.text} {op} {b.text})", kind, *ends)

    def division(self, depth: int) -> Value:
        a, b, op = self.integer(depth), self.masked(depth, 63), self.random.choice("/%")
        divisor = self.cast(Value(f"({b.text} {self.random.choice(['+ 1', '- 65'])})", I32, -65, 64), I32)
        kind = common(a.kind, divisor.kind)
        most = max(-a.low, a.high) if op == "/" else 65
        return value(f"({a.text} {op} {divisor.text})", kind, *((-most, most) if kind.is_signed else ()))

    def bitwise(self, depth: int) -> Value:
        a, b = self.integer(depth), self.integer(depth)
        return value(f"({a.text} {self.random.choice('&|^')} {b.text})", common(a.kind, b.kind))

    def shift(self, depth: int) -> Value:
        a = self.integer(depth)
        kind = promoted(a.kind)
        if self.random.random() < 0.5:
            count = self.masked(depth, kind.bits - 1)
            return value(f"({a.text} >> {count.text})", kind, min(a.low, 0), max(a.high, 0))
        if kind.is_signed and (a.low < 0 or a.high << 15 > kind.high):
            a = self.cast(a, kind := unsigned(kind))
        return value(f"({a.text} << {self.masked(depth, 15).text})", kind, 0, a.high << 15)

    def unary(self, depth: int) -> Value:
        a, op = self.integer(depth), self.random.choice("-~!+")
        kind = promoted(a.kind)
        if op == "!":
            return value(f"(!{a.text})", I32, 0, 1)
        if op == "-" and kind.is_signed and a.low == kind.low:
            op = "~"
        ends = {"-": (-a.low, -a.high), "~": (~a.low, ~a.high), "+": (a.low, a.high)}[op]
        return value(f"({op}{a.text})", kind, *ends)

    def comparison(self, depth: int) -> Value:
        op = self.random.choice(["<", ">", "<=", ">=", "==", "!=", "&&", "||"])
        return value(f"({self.integer(depth).text} {op} {self.integer(depth).text})", I32, 0, 1)

    def choice(self, depth: int) -> Value:
        a, b, test = self.integer(depth), self.integer(depth), self.integer(depth)
        kind = common(a.kind, b.kind)
        x, y = converted(a, kind), converted(b, kind)
        forms = [f"({test.text} ? {a.text} : {b.text})", f"ferry_min({a.text}, {b.text})"]
        forms += [f"ferry_max({a.text}, {b.text})"]
        return value(self.random.choice(forms), kind, x.low, x.high, y.low, y.high)

    def absolute(self, depth: int) -> Value:
        a = self.integer(depth)
        name, kind = self.random.choice([("abs", I32), ("labs", I64), ("llabs", I64), ("imaxabs", I64)])
        text = a.text if a.fits(kind) and a.low > kind.low else f"({a.text} | 1)"
        return value(f"{name}({text})", kind, 0, max(-a.low, a.high) + 1 if a.fits(kind) else kind.high)

    def measure(self, depth: int) -> Value:
        name, fields = self.random.choice(self.structs)
        forms = [f"sizeof({self.integer(depth).text})", f"sizeof({self.spell(self.random.choice(INTEGERS))})"]
        forms += [f"sizeof({name})", f"alignof({name})", f"offsetof({name}, {self.random.choice(fields)[0]})"]
        forms += [f"sizeof EXPANDED(CAT(1, 2)  {self.random.choice(['long long', 'WIDE, 1LL', 'SAME( + )'])})"]
        forms += [f"sizeof(fmax({self.real(0)}, {self.random.choice(['1.0F', *['1.0', '1'] * self.has_f64])}))"]
        return value(f"({self.random.choice(forms)})", U64, 0, 4096)

    def lookup(self, depth: int) -> Value:
        name, kind = self.random.choice(self.tables)
        return value(f"{name}[{self.masked(depth, 7).text}]", kind)

    def through_macro(self, depth: int) -> Value:
        a = self.integer(depth)
        form = self.random.choice(["SAME({})", "APPLY(SECOND, junk, {}, 1, 2)", "CAT(SA, ME)({})"])
        return value(form.format(a.text), a.kind, a.low, a.high)

    def real(self, depth: int) -> str:
        """A multiple of 1/8 below 4096, so that every function here is exact."""
        if depth <= 0:
            return self.random.choice(self.reals)
        x, y, suffix = self.real(depth - 1), self.real(depth - 1), self.random.choice(["f", ""])
        if self.has_f64 and not suffix and self.random.random() < 0.3:
            y = self.random.choice([f"(double){y}", f"(int){y}", "2.5"])
        one = self.one_of("floor ceil trunc round rint nearbyint fabs")
        two = self.one_of("fmin fmax copysign")
        rest = self.random.choice(["fmod", "remainder"])
        forms = [f"{one}{suffix}({x})", f"{two}{suffix}({x}, {y})", f"(-{x})"]
        forms += [f"{rest}{suffix}({x}, 0.75F)", f"logb{suffix}(fabsf({x}) + 1)", f"fdim{suffix}(1.0F, fabsf({y}))"]
        forms += [f"fma{suffix}({x}, 0.0F, {y})", f"ldexp{suffix}(truncf({x}), -3)", f"ferry_min({x}, {y})"]
        # Drivers differ on the sign of a zero, so none goes on.
        return f"plain_zero({self.random.choice(forms)})"

    def from_real(self, depth: int) -> Value:
        x, y = self.real(min(depth, 2)), self.real(0)
        name = self.one_of("lround lroundf llround llroundf lrint lrintf llrint")
        test = self.one_of("isnan isinf isfinite isnormal signbit")
        order = self.one_of("isless islessequal isgreater isgreaterequal islessgreater isunordered")
        return self.random.choice(
            [
                value(f"{name}({x})", I64, -4096, 4096),
                value(f"((int)({x} * 8))", I32, -32768, 32768),
                value(f"bits_of({x})", U32),
                value(f"bits_of(nextafterf(fabsf({x}) + 1, {y}))", U32),
                value(f"bits_of({self.random.choice(REAL_LIMITS)})", U32),
                value(f"ilogb(fabs({x}) + 0.125F)", I32, -3, 13),
                value(f"fpclassify({x})", I32, 0, 4),
                value(f"(!!{test}({x}))", I32, 0, 1),
                value(f"{order}({x}, {y})", I32, 0, 1),
            ]
        )

    def integer(self, depth: int) -> Value:
        if depth <= 0 or self.random.random() < 0.1:
            named = self.random.choice(self.variables if self.random.random() < 0.9 else self.constants)
            return self.random.choice([named, named, named, self.literal(), self.limit()])
        forms: list[Callable[[int], Value]] = [
            *[self.arithmetic] * 3,
            *(self.division, self.bitwise, self.shift, self.unary, self.comparison, self.choice),
            *(self.absolute, self.measure, self.lookup, self.through_macro, self.from_real),
            lambda below: self.cast(self.integer(below), self.random.choice(INTEGERS)),
        ]
        return self.random.choice(forms)(depth - 1)

    def condition(self, depth: int) -> str:
        """For #if, where small numbers keep it defined."""
        if depth == 0:
            leaves = [str(self.random.randrange(9)), "1U", "CHAR_BIT", "FLT_MANT_DIG", "defined WIDE", "OTHER", "'a'"]
            return self.random.choice([*leaves, "(-3)", "(SIZE_MAX >> 60)", "(LLONG_MIN < 0)"])
        a, b = self.condition(depth - 1), self.condition(depth - 1)
        op = self.one_of("+ - * & | ^ < >= == != && ||")
        return self.random.choice([f"({a} {op} {b})"] * 4 + [f"({a} / 3)", f"(!{a})", f"({a} ? {b} : 2)"])

    def declarations(self) -> str:
        text = ""
        for n in range(3):
            kind = self.random.choice(INTEGERS)
            cells = ", ".join(self.cast(self.literal(), kind).text for _ in range(8))
            text += f"FERRY_CONSTANT {self.spell(kind)} table_{n}[] = {{{cells}}};\n"
            self.tables.append((f"table_{n}", kind))
            fields = [(name, self.random.choice(INTEGERS)) for name in self.random.sample(NAMES, 4)]
            aligned = self.random.choice(["", "", "alignas(8) ", "alignas(16) "])
            members = aligned + " ".join(f"{self.spell(kind)} {name};" for name, kind in fields)
            text += f"typedef struct {NAMES[n]} {{ {members} }} record_{n};\n"
            self.structs.append((f"record_{n}", fields))
            text += f"#if {self.condition(3)}\n#define CHOSEN_{n} 3\n#elif {self.condition(2)}\n"
            text += f"#define CHOSEN_{n} (-4)\n#else\n#define CHOSEN_{n} 500\n#endif\n"
            text += f"enum {{ FIRST_{n} = CHOSEN_{n} % 70, NEXT_{n} }};\n"
            self.constants += [value(f"{name}_{n}", I32, -4, 500) for name in ("CHOSEN", "NEXT")]
        return text

    def statement(self) -> str:
        target = self.random.choice(self.variables)
        change = f"{target.text} {self.random.choice(['=', '^=', '|='])} {self.integer(2).text};"
        test = self.integer(2).text
        return self.random.choice(
            [
                change,
                f"if ({test}) {change} else sum += 1;",
                f"for (int turn = {self.masked(1, 3).text}; turn > 0; turn--) {change}",
                f"switch ({self.masked(1, 3).text}) {{ case 0: sum += 2; case '\\1': {change} break; default:; }}",
                f"{{ unsigned step_ = 5; uint64_t least = ferry_min(step_++, {test}); sum += least + step_; }}",
            ]
        )

    def function(self, index: int) -> str:
        name, fields = self.random.choice(self.structs)
        *names, record, first, second = self.random.sample(NAMES, 7)
        kinds = [self.random.choice(INTEGERS) for _ in names]
        inputs = [f"in[{self.random.randrange(INPUTS)}]" for _ in range(10)]
        lines = [f"{self.spell(kind)} {own} = {inputs.pop()};" for own, kind in zip(names, kinds)]
        cells = ", ".join(f"{inputs.pop()}{' & 1' if kind == BOOL else ''}" for _, kind in fields)
        lines += [f"{name} {record} = {{{cells}}};", "uint64_t sum = 0;"]
        lines += [f"float {own} = (int16_t){inputs.pop()} * 0.125F;" for own in (first, second)]
        self.reals = [first, second]
        self.variables = [value(own, kind) for own, kind in zip(names, kinds)]
        self.variables += [value(f"{record}.{field}", kind) for field, kind in fields]
        for _ in range(3):
            lines += [self.statement(), f"sum = sum * 1000003 + {self.integer(3).text};"]
        body = "".join(f"    {line}\n" for line in lines)
        return f"FERRY_FUNC uint64_t case_{index}(FERRY_GLOBAL const uint64_t *in)\n{{\n{body}    return sum;\n}}\n"

    def program(self) -> str:
        text = PREAMBLE + self.declarations() + "".join(self.function(n) for n in range(CASES))
        calls = "".join(f"    out[{n}] = case_{n}(in);\n" for n in range(CASES))
        return (
            f"{text}FERRY_KERNEL void run(FERRY_GLOBAL uint64_t *words)\n{{\n"
            f"    FERRY_GLOBAL uint64_t *in = words + {INPUTS} * ferry_global_id(0);\n"
            f"    FERRY_GLOBAL uint64_t *out = words + {INPUTS * ITEMS} + {CASES} * ferry_global_id(0);\n{calls}}}\n"
        )

    def inputs(self) -> list[int]:
        edges = [0, 1, -1, -3, 127, 128, 255, -32768, I32.low, I32.high, U32.high, I64.low, I64.high]
        return [
            self.random.choice(edges) % 2**64 if self.random.random() < 0.3 else self.random.getrandbits(64)
            for _ in range(INPUTS * ITEMS)
        ]
