"""From recordings, and perhaps their transcript, to a Performance."""

from talkinghead.lipsync.take import Take, synced
from talkinghead.lipsync.transcript import Transcript, read_transcript

__all__ = ["Take", "Transcript", "read_transcript", "synced"]
