"""`talkinghead say TEXT -o OUT`."""

import argparse
from contextlib import closing

import talkinghead
from talkinghead.cli.console import ProgressBar
from talkinghead.cli.options import add_options, add_outputs, options_from


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", metavar="TEXT", help="plain text, with no markup")
    add_outputs(parser)
    add_options(parser)


def run(arguments: argparse.Namespace) -> None:
    options = options_from(arguments)
    with closing(ProgressBar(quiet=arguments.quiet)) as progress:
        talkinghead.say(" ".join(arguments.text), arguments.outputs, options, progress=progress)
