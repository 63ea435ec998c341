"""Currencies by ISO 4217 code, how amounts are written, and how their digits are read."""

import re
from decimal import ROUND_HALF_UP, Decimal

from domain.refusal import Refusal
from domain.text import shortened, storable

_DOLLARS = "USD CAD AUD NZD SGD HKD TWD BBD BMD BND BSD BZD FJD GYD JMD KYD LRD NAD SBD SRD TTD XCD"
_PESOS = "MXN ARS CLP COP CUP DOP UYU"


_CODES_BY_DECIMALS = {
    0: "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF",
    2: """
        AED AFN ALL AMD AOA ARS AUD AWG AZN BAM BBD BDT BGN BMD BND BOB BRL BSD BTN BWP BYN BZD CAD CDF CHF
        CNY COP CRC CUP CVE CZK DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL GHS GIP GMD GTQ GYD HKD HNL HTG
        HUF IDR ILS INR IRR JMD KES KGS KHR KPW KYD KZT LAK LBP LKR LRD LSL MAD MDL MGA MKD MMK MNT MOP MRU
        MUR MVR MWK MXN MYR MZN NAD NGN NIO NOK NPR NZD PAB PEN PGK PHP PKR PLN QAR RON RSD RUB SAR SBD SCR
        SDG SEK SGD SHP SLE SOS SRD SSP STN SVC SYP SZL THB TJS TMT TOP TRY TTD TWD TZS UAH USD UYU UZS VES
        WST XCD XCG YER ZAR ZMW ZWG
    """,
    3: "BHD IQD JOD KWD LYD OMR TND",
}
DECIMALS = {code: places for places, codes in _CODES_BY_DECIMALS.items() for code in codes.split()}

SYMBOLS = {
    "USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹", "KRW": "₩", "NGN": "₦", "PHP": "₱",
    "TRY": "₺", "UAH": "₴", "VND": "₫", "ILS": "₪", "THB": "฿", "RUB": "₽", "BRL": "R$", "CAD": "CA$",
    "AUD": "A$", "NZD": "NZ$", "MXN": "MX$", "HKD": "HK$", "SGD": "S$", "TWD": "NT$", "CNY": "CN¥",
}  # fmt: skip
# Other ways to name a currency. Where several share one, the first is meant unless the deal is in another.
_SHARED_NAMES = {
    "$": f"{_DOLLARS} {_PESOS} BRL",
    "dollar, buck": _DOLLARS,
    "us$, us dollar, american dollar": "USD",
    "c$, canadian dollar, canadian": "CAD",
    "au$, australian dollar, aussie dollar": "AUD",
    "new zealand dollar": "NZD",
    "singapore dollar": "SGD",
    "euro": "EUR",
    "£, pound": "GBP EGP GIP FKP SHP LBP",
    "quid, sterling, pound sterling, pounds sterling, british pound": "GBP",
    "¥": "JPY CNY",
    "yen, 円, japanese yen": "JPY",
    "yuan, rmb, renminbi": "CNY",
    "rupee, rs": "INR PKR LKR NPR MUR",
    "peso": f"{_PESOS} PHP",
    "franc, swiss franc": "CHF XOF XAF",
    "kr, krona, kronor, krone, kroner": "SEK NOK DKK ISK",
    "zloty, zł": "PLN",
    "reais": "BRL",
    "naira": "NGN",
    "rand": "ZAR",
    "baht": "THB",
    "lira": "TRY",
    "shekel": "ILS",
    "ruble, rouble": "RUB",
    "rupiah, rp": "IDR",
    "ringgit": "MYR",
    "forint": "HUF",
    "dirham": "AED MAD",
    "riyal": "SAR QAR",
    "dinar": "KWD BHD JOD IQD TND DZD RSD LYD",
    "korean won": "KRW",
}
_NAMES = {symbol.lower(): [code] for code, symbol in SYMBOLS.items()} | {
    name: codes.split() for names, codes in _SHARED_NAMES.items() for name in names.split(", ")
}


SCALES = {
    name: Decimal(10) ** power
    for power, names in {
        3: "k thousand tsd",
        5: "lakh lakhs lac",
        6: "m mm mn mln mio mill million millions",
        7: "crore crores",
        9: "b bn billion",
    }.items()
    for name in names.split()
}
_PLAIN = re.compile(r"(\d{1,24})?(?:[.,](\d{1,24}))?")
_GROUPED = re.compile(
    r"([1-9]\d{0,2}([,. '])\d{3}(?:\2\d{3}){0,6}|[1-9]\d?(?:,\d\d){1,5},\d{3})(?:(?!\2)[.,](\d{1,24}))?"
)


def smallest_unit(currency: str) -> Decimal:
    return Decimal(1).scaleb(-DECIMALS[currency])


def round_money(amount: Decimal, currency: str) -> Decimal:
    return amount.quantize(smallest_unit(currency), ROUND_HALF_UP)


def format_money(amount: Decimal, currency: str) -> str:
    """Formats an amount, as $1,200, $1,200.50 or CHF 1,200. A whole amount has no decimals."""
    exact = round_money(amount, currency)
    places = DECIMALS[currency] if exact % 1 else 0
    return f"{'-' if exact < 0 else ''}{SYMBOLS.get(currency, f'{currency} ')}{abs(exact):,.{places}f}"


def currencies_called(name: str) -> list[str]:
    """Returns every currency that a code, symbol or word can stand for, the likeliest first."""
    plain = " ".join(name.lower().split())
    if plain.upper() in DECIMALS:
        return [plain.upper()]
    return _NAMES.get(plain) or _NAMES.get(plain.removesuffix("s"), [])


def currency_named(text: str) -> str:
    """Returns the code of the currency that a manager typed. Refuses an unknown or ambiguous one."""
    codes, typed = currencies_called(text), shortened(storable(text.strip()), 30)
    if not codes:
        raise Refusal(f'I don\'t know the currency "{typed}". Use its three-letter code, such as USD or EUR.')
    if len(codes) > 1 and codes[0] not in ("USD", "GBP", "JPY"):
        raise Refusal(f'"{typed}" can be several currencies. Use a code, such as {codes[0]} or {codes[1]}.')
    return codes[0]


def values_of(digits: str) -> list[Decimal]:
    """Reads digits with any country's separators: 1,200.50, 1.200,50, 1 200,50, 1'200 or 1,20,000.

    Returns no value for what is no number, and two for the likes of 1.200: as thousands, then as a fraction.
    """
    values = []
    if grouped := _GROUPED.fullmatch(digits):
        values.append(Decimal(re.sub(r"\D", "", grouped[1]) + "." + (grouped[3] or "")))
    if digits and (plain := _PLAIN.fullmatch(digits)):
        values.append(Decimal(f"{plain[1] or 0}.{plain[2] or ''}"))
    return values
