"""`talkinghead doctor`."""

import argparse

from talkinghead.errors import TalkingHeadError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def run(arguments: argparse.Namespace) -> None:
    from talkinghead.doctor import examine

    faults = []
    for finding in examine():
        print(
            f"{'ok' if finding.works else 'FAULT':<6}{finding.part:<10}{finding.text}", flush=True
        )
        if not finding.works:
            faults.append(finding.part)
    if faults:
        raise TalkingHeadError(f"needs mending: {', '.join(faults)}")
