"""The built-in course."""

from talkinghead.lessons.model import Lesson
from talkinghead.lessons.read import course_files, read_lesson


def course() -> dict[str, Lesson]:
    """Return every built-in lesson by name, in the order in which to take them."""
    return {name: read_lesson(name).lesson for name in course_files()}
