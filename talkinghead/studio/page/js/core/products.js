// A list of files being made: each shows its progress, and then what can be done with it.

import { h, icon } from "./dom.js";
import { meter } from "./meter.js";
import { Refusal, job } from "./server.js";
import { sentence } from "./toast.js";

export const addressOf = (file) => `made/${file.split("/").map(encodeURIComponent).join("/")}`;

const sizeOf = (bytes) =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;

/** Run a job as an item of `list`. `more(result)` returns what to show under its file. */
export async function make(list, title, name, request, more) {
  const controller = new AbortController();
  const progress = meter(controller);
  const item = h("li", {}, h("b", {}, title), progress);
  list.prepend(item);
  item.scrollIntoView({ block: "nearest" });
  try {
    const made = await job(name, request, controller.signal, progress.show);
    if (!made) return item.remove();
    item.replaceChildren(
      heading(made),
      ...more(made),
      ...made.notes.map((note) => h("p", { className: "dim" }, note)),
    );
    item.scrollIntoView({ block: "nearest" });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    progress.replaceWith(h("p", { className: "bad", role: "alert" }, sentence(error.message)));
  }
}

function heading({ file, bytes }) {
  const isFolder = bytes === null;
  return h(
    "div",
    { className: "row", role: "status" },
    h(
      "span",
      { className: "grow" },
      h("b", {}, file),
      " ",
      h("span", { className: "dim" }, isFolder ? "(a folder)" : sizeOf(bytes)),
    ),
    !isFolder &&
      h(
        "a",
        { className: "button", href: addressOf(file), download: "" },
        icon("download"),
        "Download",
      ),
  );
}
