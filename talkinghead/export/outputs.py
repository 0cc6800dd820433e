"""Writes a job to each of its outputs, whole or not at all."""

import logging
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from talkinghead.export.formats import NUMBERED, format_of
from talkinghead.export.job import Job
from talkinghead.files import clear_leftovers, explained, written_whole


def write_outputs(job: Job, outputs: Sequence[Path]) -> None:
    for path in outputs:
        format_ = format_of(path)
        module, function = format_.writer.split(".")
        write = getattr(import_module(f"talkinghead.export.{module}"), function)
        with explained(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            clear_leftovers(path.absolute().parent)
            if format_ is NUMBERED:
                write(job, path)
            else:
                # Through a link, it is the file linked to that the user means to replace.
                with written_whole(path.resolve() if path.is_symlink() else path) as scratch:
                    write(job, scratch)
        logging.getLogger(__name__).info("wrote %s", path)
