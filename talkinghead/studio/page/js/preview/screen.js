// The picture. While things move it is drawn small, and when they rest, at the display's own size.

import { $ } from "../core/dom.js";
import { names, refreshNames } from "../core/names.js";
import { debounced, latest } from "../core/pacing.js";
import { FORGOTTEN, GONE, Refusal, picture } from "../core/server.js";
import { sentence } from "../core/toast.js";

const QUICK_PIXELS = 560 * 560;
const FINE_PIXELS = 1280 * 900;
const REFINE_AFTER_MS = 400;
const BUSY_AFTER_MS = 600;

const canvas = $("#screen");
/** The still to show, or null while a player has the screen. */
let wanted = null;
let drawing = Promise.resolve();

function sizeWithin(pixels, density) {
  const { width, height } = canvas.getBoundingClientRect();
  const scale = Math.min(density, Math.sqrt(pixels / (width * height)));
  return [width, height].map((side) =>
    Math.min(Math.max(2 * Math.round((side * scale) / 2) || 0, 16), 2048),
  );
}

export const quickSize = () => sizeWithin(QUICK_PIXELS, 1);
const fineSize = () => sizeWithin(FINE_PIXELS, devicePixelRatio);

export function display(bitmap) {
  [canvas.width, canvas.height] = [bitmap.width, bitmap.height];
  canvas.getContext("2d").drawImage(bitmap, 0, 0);
  bitmap.close();
  complain(null);
  canvas.dispatchEvent(new Event("picture"));
}

export function complain(message) {
  $("#screen-error").hidden = !message;
  if (message) $("#screen-error").textContent = sentence(message);
}

function setBusy(busy) {
  $("#drawing").hidden = !busy;
  canvas.ariaBusy = busy;
}

const draw = latest(async (size) => {
  if (!wanted) return;
  const timer = setTimeout(setBusy, BUSY_AFTER_MS, true);
  try {
    const bitmap = await picture(wanted.name, { ...wanted.request, size });
    if (wanted) display(bitmap);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error.status === FORGOTTEN && wanted?.request.script && !names.broken) refreshNames();
    else if (error.status !== GONE) complain(error.message);
  } finally {
    clearTimeout(timer);
    setBusy(false);
  }
});

const refineSoon = debounced(REFINE_AFTER_MS, (shown) => {
  if (shown === wanted && fineSize()[0] > 1.1 * quickSize()[0]) draw(fineSize());
});

/** Show a still. One that is asked for while another is being drawn replaces any that waits. */
export function show(name, request) {
  const shown = (wanted = { name, request });
  drawing = draw(quickSize()).then(() => refineSoon(shown));
}

/** Stop showing stills, so that frames can be displayed. */
export function release() {
  wanted = null;
}

/** Resolves when the still that was last asked for is on the screen. */
export const settled = () => drawing;

addEventListener(
  "resize",
  debounced(200, () => wanted && show(wanted.name, wanted.request)),
);
