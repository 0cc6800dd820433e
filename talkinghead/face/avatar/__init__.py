"""Faces from glTF and VRM files: read, framed, retargeted and posed."""
