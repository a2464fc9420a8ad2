"""A mypy plug-in that checks the code and the fields of each `Message(...)` against the English catalogue."""

from mypy.nodes import StrExpr
from mypy.plugin import Plugin

from referee.translations.catalogue import MESSAGES, read_catalogue
from referee.translations.message import fields_of

CODES = [f"{area}.{key}" for area, table in read_catalogue(MESSAGES, "en").items() for key in table]
FIELDS = {code: sorted(fields_of(code)) for code in CODES}


class MessageCheck(Plugin):
    def get_function_hook(self, fullname):
        return check_message if fullname == "referee.translations.message.Message" else None

    def report_config_data(self, ctx):
        """A change in the catalogue outdates what mypy has cached of the referee."""
        return FIELDS if ctx.id.startswith("referee") else None


def check_message(call):
    """A code that is worked out, or fields that come from `**`, are left to the tests."""
    code, names = call.args[0][0], call.arg_names[1]
    if isinstance(code, StrExpr):
        if code.value not in FIELDS:
            call.api.fail(f'No message has the code "{code.value}"', call.context)
        elif None not in names and sorted(names) != FIELDS[code.value]:
            call.api.fail(f'"{code.value}" has the fields {FIELDS[code.value]}', call.context)
    return call.default_return_type


def plugin(version):
    return MessageCheck
