"""How each language writes numbers and plurals. Babel knows, and is imported late because that is slow."""

from functools import cache


def local_number(english: str, language: str) -> str:
    """A number that is written as in English, such as `-1,234.5%`, as that language writes it."""
    return english.translate(_signs(language))


@cache
def plural_form(number: int, language: str) -> str:
    """Which of a text's two forms goes with the number: `one` or `other`."""
    from babel import Locale

    return "one" if Locale(language).plural_form(number) == "one" else "other"


@cache
def _signs(language: str) -> dict[int, str]:
    from babel import numbers

    return {
        ord("-"): "−",
        ord(","): numbers.get_group_symbol(language),
        ord("."): numbers.get_decimal_symbol(language),
        ord("%"): numbers.format_percent(0, locale=language).removeprefix("0"),
    }
