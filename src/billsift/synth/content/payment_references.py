"""Made-up payment references whose check digits hold."""

import re
from random import Random

from stdnum import luhn
from stdnum.ch import esr
from stdnum.iso7064 import mod_97_10

from billsift.synth.content.spelling import fill_shape


def payment_reference(entry: str, invoice_number: str, rng: Random, *, spaced: bool) -> str:
    """A reference from an entry of `reference_shape`, which is `shape` or `shape~check`."""
    shape, _, check = entry.partition("~")
    known = {"number": invoice_number, "digits": re.sub(r"\D", "", invoice_number)}
    body = known.get(shape) or fill_shape(shape, rng)
    digits = re.sub(r"\D", "", body)
    match check:
        case "luhn":
            return f"{body}{luhn.calc_check_digit(digits)}"
        case "fi":
            weighted = sum(int(digit) * (7, 3, 1)[place % 3] for place, digit in enumerate(reversed(digits)))
            return _in_fives(f"{digits}{-weighted % 10}", spaced)
        case "qr":
            return _in_fives(f"{digits}{esr.calc_check_digit(digits)}", spaced)
        case "be":
            digits += f"{int(digits) % 97 or 97:02}"
            return f"+++{digits[:3]}/{digits[3:7]}/{digits[7:]}+++"
        case "rf":
            return in_fours(f"RF{mod_97_10.calc_check_digits(f'{digits}RF')}{digits}", spaced)
    return body


def in_fours(text: str, spaced: bool) -> str:
    """An IBAN or creditor reference, in groups of four if `spaced`."""
    return " ".join(re.findall(".{1,4}", text)) if spaced else text


def _in_fives(digits: str, spaced: bool) -> str:
    return re.sub(r"(?<=\d)(?=(\d{5})+$)", " ", digits) if spaced else digits
