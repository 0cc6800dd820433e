// Short messages that come and go.

import { $, $$, h } from "./dom.js";
import { GONE, Refusal } from "./server.js";

const LEAST_MS = 2500;
const MS_PER_CHARACTER = 55;

export const sentence = (message) => message.charAt(0).toUpperCase() + message.slice(1);

export function toast(message, className = "") {
  for (const old of $$("#toasts p"))
    if (old.textContent === message || !old.className) old.remove();
  const note = h("p", { className }, message);
  $("#toasts").append(note);
  setTimeout(() => note.remove(), LEAST_MS + MS_PER_CHARACTER * message.length);
}

/** Show every refusal that nothing else has dealt with. */
export function reportFailures() {
  addEventListener("unhandledrejection", (event) => {
    if (!(event.reason instanceof Refusal)) return;
    event.preventDefault();
    if (event.reason.status !== GONE) toast(sentence(event.reason.message), "bad");
  });
}
