"""Card and bank account numbers, known by their check digits."""

import re
from collections.abc import Iterator

_DIGITS = re.sub(rb"\d", b"9", bytes(range(256))).replace(b"-", b" ")
_CARD = (
    r"(?<![\w.-])(?<!\d )"
    r"(?:[2-6]\d{3}(?P<gap>[ -]?)\d{4}(?P=gap)\d{4}(?P=gap)\d{4}|3[47]\d\d ?\d{6} ?\d{5})"
    r"(?![\w-]| \d{4})"
)
_IBAN = r"(?<!\w)[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){2,7}(?: ?\d{1,3})?(?!\w)"
_CALLED_A_CARD = r"(?i)card|tarjeta|visa|amex"


def by_check_digits(text: str, folded: bytes) -> Iterator[tuple[int, int]]:
    digits = folded.translate(_DIGITS)
    for run in (b"9999 9999", b"9999999999"):
        at = digits.find(run)
        while at >= 0:
            yield from _around(text, at)
            at = digits.find(run, at + len(run))


def _around(text: str, at: int) -> Iterator[tuple[int, int]]:
    start, end = max(0, at - 30), at + 50
    for card in re.compile(_CARD).finditer(text, start, end):
        # One in ten of all long numbers has the right check digit.
        announced = not card[0].isdigit() or re.search(_CALLED_A_CARD, text[max(0, card.start() - 60) : card.start()])
        if card.start() <= at and announced and _is_card(re.sub(r"\D", "", card[0])):
            yield card.span()
    for iban in re.compile(_IBAN).finditer(text, start, end):
        if iban.start() <= at and _is_iban(iban[0].replace(" ", "")):
            yield iban.span()


def _is_card(number: str) -> bool:
    """Not a payment provider's test card, which repeats a few digits."""
    luhn = sum(sum(divmod(int(digit) * (1 + at % 2), 10)) for at, digit in enumerate(reversed(number)))
    return luhn % 10 == 0 and len(set(number)) > 4


def _is_iban(number: str) -> bool:
    return len(number) >= 15 and int("".join(str(int(sign, 36)) for sign in number[4:] + number[:4])) % 97 == 1
