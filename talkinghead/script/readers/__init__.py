"""Inputs other than `.talk` scripts: plain text, Word, Fountain and captions."""
