"""`svw rules`: list the rules, or explain one."""

import argparse
import textwrap

from svw.arguments import format_unknown_name_error
from svw.rules import RULES, Rule
from svwcore.errors import InputError

LINE_WIDTH = 79
EPILOG = """\
examples:
  svw rules
  svw rules filler
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = EPILOG
    parser.add_argument("name", nargs="?", metavar="NAME", help="the rule to explain (default: all)")


def run(arguments: argparse.Namespace) -> int:
    if arguments.name is None:
        print("\n\n".join(map(format_rule, RULES.values())))
    elif rule := RULES.get(arguments.name.lower()):
        print(format_rule(rule))
    else:
        raise InputError(format_unknown_name_error("rule", arguments.name, RULES))
    return 0


def format_rule(rule: Rule) -> str:
    description = textwrap.fill(rule.description, LINE_WIDTH, initial_indent="  ", subsequent_indent="  ")
    return "\n".join([rule.name, description, "", textwrap.indent(rule.format_examples(), "    ")])
