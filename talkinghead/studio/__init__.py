"""The studio: a local server, and the page in which a script is written, posed and previewed.

The server holds no OpenGL. Pictures, checks of the whole script and exports each have a process
of their own, so that none of them waits for another.
"""
