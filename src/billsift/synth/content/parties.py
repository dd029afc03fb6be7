"""Made-up businesses and people, with tax ids and IBANs whose checksums hold."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from random import Random

from faker import Faker
from stdnum import iban
from stdnum.es import ccc

from billsift.synth.content.spelling import fill_shape
from billsift.synth.content.vocabulary import Country, Vocabulary


@dataclass(frozen=True)
class Party:
    name: str
    brand: str
    address: list[str]
    city: str
    domain: str
    phone: str


@cache
def _faker(locale: str) -> Faker:
    providers = [f"faker.providers.{name}" for name in ("person", "address")]
    return Faker(locale, providers=providers, use_weighting=False)


def invent(template: str, country: Country, rng: Random) -> str:
    """Fill Faker's `{{name}}` fields from `rng`."""
    fake = _faker(country.locale)
    fake.seed_instance(rng.getrandbits(32))
    return " ".join(fake.parse(template).split())


def person(country: Country, rng: Random) -> str:
    return invent("{{first_name}} {{last_name}}", country, rng)


def city(country: Country, rng: Random) -> str:
    return rng.choice(country.cities) if country.cities else invent("{{city}}", country, rng)


def _wordmark(words: Vocabulary, coined: str, rng: Random) -> str:
    """A name styled as a logo: run together, in lower case, or with initials."""
    first, second = rng.choice(words["name_word"]), rng.choice(words["trade"])
    joined = (first + second).replace(" ", "")
    initials = fill_shape(rng.choice(["?.?.", "?.?.?.", "??", "?&?", "????"]), rng)
    marks = [joined, joined, joined.lower(), coined.lower(), coined.upper(), f"{first} {second}".lower()]
    return rng.choice([*marks, f"{initials} {second}", coined + rng.choice(words["name_word"])])


def party(
    country: Country,
    words: Vocabulary,
    rng: Random,
    person_share: float,
    formal_share: float = 0.74,
    shapes: str = "name_shape",
) -> Party:
    """A business or a person. `shapes` is the word list that a firm's name is made from."""
    town = city(country, rng)
    if rng.random() < person_share:
        name = brand = person(country, rng)
    else:
        coined = "".join(rng.choice(words[part]) for part in ("name_start", "name_end"))
        formless = rng.random() < 0.16
        pattern = rng.choice(words["body_shape" if formless else shapes]).replace("<city>", town)
        pattern = re.sub("<trade>", lambda _: rng.choice(words["trade"]), pattern)
        pattern = re.sub("<word>", lambda _: rng.choice(words["name_word"]), pattern.replace("<coined>", coined))
        name = brand = invent(fill_shape(pattern, rng), country, rng)
        if rng.random() < 0.11:
            name = brand = _wordmark(words, coined, rng)
        if not formless and rng.random() < formal_share:
            form = rng.choice(country.legal_forms)
            name += form if form.startswith(",") else f" {form}"
    address = [invent("{{street_address}}", country, rng)]
    if rng.random() < 0.25:
        extra = fill_shape(rng.choice(words["address_extra"]), rng)
        address = rng.choice([[extra], [*address, extra], [*address, extra], [f"{address[0]}, {extra}"]])
    if "premises" in words and rng.random() < 0.14:
        premises = rng.choice(words["premises"]).format(name_word=rng.choice([*words["name_word"][:9], town.title()]))
        address.insert(rng.choice([0, len(address)]), premises)
    place = invent(fill_shape(rng.choice(country.place), rng).replace("<city>", town), country, rng)
    address += place.split(";")
    if rng.random() < 0.22:
        address.append(rng.choice(country.names))
    slug = re.sub("[^a-z]", "", unicodedata.normalize("NFKD", brand.lower()))[:16]
    if rng.random() < 0.4:
        words_of_name = re.findall(
            "[a-z]+", unicodedata.normalize("NFKD", brand.lower()).encode("ascii", "ignore").decode()
        )
        slug = rng.choice(["", "-"]).join(words_of_name[: rng.randint(1, 2)]) or slug
    if rng.random() < 0.15:
        slug = re.sub("[^a-z]", "", (rng.choice(words["name_start"]) + rng.choice(words["domain_word"])).lower())
    ending = rng.choice(["com", "com", "net", country.domain or country.code.lower()])
    return Party(name, brand, address, town, f"{slug}.{ending}", fill_shape(rng.choice(country.phone), rng))


def tax_id(country: Country, rng: Random) -> str:
    check = import_module(f"stdnum.{country.tax_id_check}") if country.tax_id_check else None
    while True:
        number = fill_shape(country.tax_id, rng)
        if check is None or check.is_valid(number):
            return number


def account_iban(country: Country, rng: Random) -> str:
    """An IBAN that also passes its country's own check of the account number, if there is one."""
    while not iban.is_valid(number := _random_iban(country, rng)):
        pass
    return number


def _random_iban(country: Country, rng: Random) -> str:
    bban = fill_shape(country.bban, rng)
    if country.code == "ES":
        bban = bban[:8] + ccc.calc_check_digits(bban) + bban[10:]
    elif country.code == "BE":
        bban += f"{int(bban) % 97 or 97:02}"
    return f"{country.code}{iban.calc_check_digits(f'{country.code}00{bban}')}{bban}"
