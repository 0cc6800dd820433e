"""Things that the page refers to by number, of which only the latest used are kept."""

import threading
from collections.abc import Callable
from itertools import count
from typing import Generic, TypeVar

from talkinghead.errors import TalkingHeadError

Item = TypeVar("Item")


class ForgottenError(TalkingHeadError):
    """The page must send again what this was made from."""


class Recent(Generic[Item]):
    def __init__(self, size: int, discard: Callable[[Item], None] = lambda item: None) -> None:
        self._size, self._discard = size, discard
        self._items: dict[int, Item] = {}
        self._numbers, self._lock = count(1), threading.Lock()

    def add(self, item: Item) -> int:
        with self._lock:
            number = next(self._numbers)
            self._items[number] = item
            if len(self._items) > self._size:
                self._discard(self._items.pop(next(iter(self._items))))
        return number

    def __getitem__(self, number: int) -> Item:
        with self._lock:
            if number not in self._items:
                raise ForgottenError("that preview is out of date; play it again")
            self._items[number] = self._items.pop(number)
            return self._items[number]
