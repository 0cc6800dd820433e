"""Makes the pictures in the README and in docs/outputs.md: python tools/manual_pictures.py"""

import re
import tempfile
from dataclasses import replace
from pathlib import Path

from PIL import Image, ImageDraw

import talkinghead
from talkinghead import Options
from talkinghead.render.overlay import font

ROOT = Path(__file__).parents[1]
IMAGES = ROOT / "docs" / "images"
GAP_PX = 8


def main() -> None:
    script = re.findall(r"```talk\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)[0]
    take = talkinghead.render_script(talkinghead.parse(script))
    first, _, last = take.tracks.lines
    look = Options(size=(960, 540), quality="best", captions="burn", from_s=first.start_s + 0.45)
    talkinghead.write(take, IMAGES / "dialogue.jpg", look)
    talkinghead.say("Please stew the plums.", IMAGES / "plums.tracks.png")
    with tempfile.TemporaryDirectory() as folder:
        look = replace(look, slide=_slide(Path(folder)), from_s=last.start_s + 0.5)
        layouts = [
            replace(look, size=(562, 316), labels=True),
            replace(look, size=(562, 316), layout="inset", background="sand"),
            replace(look, size=(178, 316), background="sage"),
        ]
        sheet = Image.new("RGB", (sum(o.size[0] + GAP_PX for o in layouts) - GAP_PX, 316), "white")
        left = 0
        for options in layouts:
            talkinghead.write(take, Path(folder, "frame.png"), options)
            with Image.open(Path(folder, "frame.png")) as frame:
                sheet.paste(frame, (left, 0))
            left += options.size[0] + GAP_PX
        sheet.save(IMAGES / "layouts.jpg", quality=90)


def _slide(folder: Path) -> str:
    slide = Image.new("RGB", (1600, 900), "#f4f1ea")
    draw = ImageDraw.Draw(slide)
    draw.text((110, 70), "Cups of coffee a day", fill="#22303c", font=font(96))
    for index, height in enumerate((160, 260, 230, 430)):
        draw.rectangle((130 + 250 * index, 720 - height, 310 + 250 * index, 720), fill="#2a7ab0")
    slide.save(folder / "slide.png")
    return str(folder / "slide.png")


if __name__ == "__main__":
    main()
