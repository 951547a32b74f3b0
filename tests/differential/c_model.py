"""C's integer types on 64-bit Linux, and expressions whose range of values is known."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Integer:
    bits: int
    is_signed: bool
    spellings: tuple[str, ...]

    @property
    def low(self) -> int:
        return -(1 << self.bits - 1) if self.is_signed else 0

    @property
    def high(self) -> int:
        return (1 << self.bits - self.is_signed) - 1


BOOL = Integer(1, False, ("bool", "_Bool"))
I8 = Integer(8, True, ("int8_t", "signed char", "int_least8_t", "int_fast8_t"))
U8 = Integer(8, False, ("uint8_t", "unsigned char", "uint_fast8_t"))
I16 = Integer(16, True, ("int16_t", "short", "short int", "int_least16_t"))
U16 = Integer(16, False, ("uint16_t", "unsigned short"))
I32 = Integer(32, True, ("int32_t", "int", "signed", "int_least32_t"))
U32 = Integer(32, False, ("uint32_t", "unsigned", "unsigned int"))
I64 = Integer(64, True, ("int64_t", "long", "long long", "long int long", "ptrdiff_t", "intmax_t", "WIDE WIDE"))
U64 = Integer(64, False, ("uint64_t", "unsigned long long", "size_t", "uint_fast32_t", "long unsigned CAT(lo, ng)"))
INTEGERS = [BOOL, I8, U8, I16, U16, I32, U32, I64, U64]


def promoted(kind: Integer) -> Integer:
    return I32 if kind.bits < 32 else kind


def unsigned(kind: Integer) -> Integer:
    return U64 if kind.bits == 64 else U32


def common(a: Integer, b: Integer) -> Integer:
    return max(promoted(a), promoted(b), key=lambda kind: (kind.bits, not kind.is_signed))


@dataclass(frozen=True)
class Value:
    text: str
    kind: Integer
    low: int
    high: int

    def fits(self, kind: Integer) -> bool:
        return kind.low <= self.low and self.high <= kind.high


def value(text: str, kind: Integer, *bounds: int) -> Value:
    """Bounds that do not fit the type, or none, stand for all of it."""
    made = Value(text, kind, min(bounds, default=kind.low), max(bounds, default=kind.high))
    return made if made.fits(kind) else Value(text, kind, kind.low, kind.high)


def converted(of: Value, kind: Integer) -> Value:
    return value(of.text, kind, of.low, of.high)
