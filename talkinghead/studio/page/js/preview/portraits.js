// Small pictures of faces, drawn one at a time and only once they are in view.

import { h } from "../core/dom.js";
import { names } from "../core/names.js";
import { inTurn } from "../core/pacing.js";
import { picture } from "../core/server.js";
import { settled } from "./screen.js";

const queue = inTurn();
const drawn = new Map();
const painters = new WeakMap();

const watcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    // One that fails stays blank; the screen explains when that face is chosen.
    if (isIntersecting)
      painters
        .get(target)()
        .catch(() => {});
  }
});

/** Return a canvas that will show a built-in person, or a member of the script's cast. */
export function portrait(member, { inScript = false } = {}) {
  const canvas = h("canvas", { width: 240, height: 240, ariaBusy: true, "aria-hidden": true });
  const key = JSON.stringify(member.face);

  function show() {
    canvas.getContext("2d").drawImage(drawn.get(key), 0, 0, canvas.width, canvas.height);
    canvas.ariaBusy = null;
    watcher.unobserve(canvas);
  }

  async function draw() {
    await settled(); // The screen may be building the same face.
    if (!canvas.checkVisibility()) return;
    if (!drawn.has(key))
      drawn.set(
        key,
        await picture("portrait", {
          actor: member.name,
          script: inScript ? names.script.script : null,
        }),
      );
    show();
  }

  painters.set(canvas, async () => (drawn.has(key) ? show() : queue(draw)));
  if (drawn.has(key)) show();
  else {
    sketch(canvas.getContext("2d"), member.face);
    watcher.observe(canvas);
  }
  return canvas;
}

/** A face takes seconds to build the first time. Until then, its colours stand in for it. */
function sketch(pen, face) {
  const shapes = [
    [face.clothes_colour, 120, 256, 104, 62],
    [face.hair_colour, 120, 92, 58, 62],
    [face.skin, 120, 178, 24, 32],
    [face.skin, 120, 116, 47, 60],
  ];
  for (const [colour, ...ellipse] of shapes) {
    pen.fillStyle = colour ?? "#465062";
    pen.beginPath();
    pen.ellipse(...ellipse, 0, 0, 2 * Math.PI);
    pen.fill();
  }
}
