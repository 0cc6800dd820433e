"""Arranges a scene's still parts, and finds the window in which the actors are drawn."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from talkinghead.arrays import Pixels
from talkinghead.render.backdrop import TRANSPARENT, backdrop
from talkinghead.render.overlay import Overlay, rounded_mask
from talkinghead.render.pictures import read_picture
from talkinghead.tracks import Scene

# Lengths are shares of the picture's shorter side, unless they say otherwise.
MARGIN = 0.04
SPEAKER_SHARE_OF_WIDTH = 0.32
MAX_SLIDE_SHARE_OF_HEIGHT = 0.5
INSET_SHARE_OF_HEIGHT = 0.36
INSET_ASPECT = 0.85
INSET_RADIUS = 0.025
INSET_BORDER = 0.004
LOGO_BOX = (0.26, 0.11)
PANEL_COLOUR = "#171b21"


class Box(NamedTuple):
    left: int
    top: int
    width: int
    height: int

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height


@dataclass(frozen=True)
class Set:
    """All of a scene that does not move."""

    window: Box
    caption_box: Box
    """Captions stand at its foot, clear of the speaker's mouth."""
    backdrop: Pixels
    """What is behind the actors, at the window's size."""
    surround: Image.Image | None = None
    """The whole picture, when the window is only a part of it."""
    window_mask: Image.Image | None = None
    overlays: tuple[Overlay, ...] = ()

    def around(self, actors: Pixels) -> Pixels:
        """Return the whole picture, given what was drawn in the window."""
        if self.surround is None:
            return actors
        picture = self.surround.copy()
        picture.paste(Image.fromarray(actors), self.window[:2], self.window_mask)
        return np.array(picture)


def build_set(scene: Scene, size: tuple[int, int]) -> Set:
    logo = (_logo(Path(scene.logo), size),) if scene.logo else ()
    if not scene.slide:
        whole = Box(0, 0, *size)
        return Set(whole, whole, np.array(backdrop(scene.background, size)), overlays=logo)
    slide = read_picture(Path(scene.slide))
    inset = scene.layout == "inset"
    slide_box, window, caption_box = _inset(size) if inset else _beside(size, slide.size)
    see_through = scene.background == TRANSPARENT
    surround = Image.new("RGBA", size, 0 if see_through else PANEL_COLOUR)
    _show_uncropped(slide, slide_box, surround)
    # An inset is a card on the slide, so it needs a wall of its own.
    wall = Scene().background if see_through and inset else scene.background
    mask = _card(window, surround) if inset else None
    return Set(window, caption_box, np.array(backdrop(wall, window.size)), surround, mask, logo)


def _beside(size: tuple[int, int], slide_size: tuple[int, int]) -> tuple[Box, Box, Box]:
    """Return the boxes of slide, actors and captions: side by side if wide, or else stacked."""
    (width, height), margin = size, round(MARGIN * min(size))
    if width > height:
        split = round(width * (1 - SPEAKER_SHARE_OF_WIDTH))
        window, panel = Box(split, 0, width - split, height), Box(0, 0, split, height)
    else:
        natural_height = (width - 2 * margin) * slide_size[1] / slide_size[0] + 2 * margin
        split = round(min(natural_height + 1, MAX_SLIDE_SHARE_OF_HEIGHT * height))
        window, panel = Box(0, split, width, height - split), Box(0, 0, width, split)
    slide_box = Box(margin, margin, panel.width - 2 * margin, panel.height - 2 * margin)
    return slide_box, window, panel if width > height else window


def _inset(size: tuple[int, int]) -> tuple[Box, Box, Box]:
    """Return the same boxes for a card in the corner. A tall picture has the slide above it."""
    (width, height), margin = size, round(MARGIN * min(size))
    card_height = round(INSET_SHARE_OF_HEIGHT * height)
    card_width = min(round(INSET_ASPECT * card_height), width - 2 * margin)
    window = Box(
        width - margin - card_width, height - margin - card_height, card_width, card_height
    )
    if width >= height:
        return Box(0, 0, *size), window, Box(0, 0, window.left, height)
    above = Box(0, 0, width, window.top)
    return above, window, above


def _show_uncropped(slide: Image.Image, box: Box, picture: Image.Image) -> None:
    fitted = _fitted(slide, box.size)
    page = Image.alpha_composite(Image.new("RGBA", fitted.size, "white"), fitted)
    corner = box.left + (box.width - page.width) // 2, box.top + (box.height - page.height) // 2
    picture.paste(page, corner)


def _card(window: Box, picture: Image.Image) -> Image.Image:
    """Draw a border round the window, and return the mask that rounds its corners."""
    radius, border = INSET_RADIUS * min(picture.size), round(INSET_BORDER * min(picture.size))
    outline = rounded_mask((window.width + 2 * border, window.height + 2 * border), radius + border)
    picture.paste("white", (window.left - border, window.top - border), outline)
    return rounded_mask(window.size, radius)


def _logo(path: Path, size: tuple[int, int]) -> Overlay:
    margin = round(MARGIN * min(size))
    width, height = (round(share * min(size)) for share in LOGO_BOX)
    logo = _fitted(read_picture(path), (width, height))
    return Overlay(logo, size[0] - margin - logo.width, margin)


def _fitted(picture: Image.Image, box: tuple[int, int]) -> Image.Image:
    scale = min(box[0] / picture.width, box[1] / picture.height)
    size = max(round(picture.width * scale), 1), max(round(picture.height * scale), 1)
    return picture.resize(size, Image.Resampling.LANCZOS)
