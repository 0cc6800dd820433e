// Requests to the studio. Addresses are relative, so each carries the token.

import { $ } from "./dom.js";

/** The server's answer to bad input, or its absence (status 0). The message is for the user. */
export class Refusal extends Error {
  constructor(message, status = 400) {
    super(message);
    this.status = status;
  }
}

export const GONE = 0;
export const CONFLICT = 409;
export const FORGOTTEN = 410;
const FORBIDDEN = 403;
const TOO_LARGE = 413;

/** Return the body of the reply. */
async function post(address, body) {
  const response = await fetch(address, { method: "POST", body }).catch(() => null);
  const reply = await response?.blob().catch(() => null);
  // A studio that has been started again has another token.
  const gone = !reply || response.status === FORBIDDEN;
  $("#offline").hidden = !gone;
  if (gone) throw new Refusal("The studio has stopped.", GONE);
  if (response.status === TOO_LARGE) throw new Refusal("That is too large for the studio.");
  if (!response.ok) throw new Refusal(await reply.text(), response.status);
  return reply;
}

const decoded = async (reply) => JSON.parse(await reply.text());

export async function ask(name, request = {}) {
  return decoded(await post(`api/${name}`, JSON.stringify(request)));
}

export async function picture(name, request) {
  return createImageBitmap(await post(`api/${name}`, JSON.stringify(request)));
}

/** Copy a file into the script's folder, and return its path from there. */
export async function upload(file, limitBytes) {
  if (file.size > limitBytes)
    throw new Refusal(`${file.name} is larger than the limit of ${limitBytes / 1e6} MB.`);
  return decoded(await post(`upload?name=${encodeURIComponent(file.name)}`, file));
}

/** Run a job to its end. Returns its result with its notes, or null if `signal` cancels it. */
export async function job(name, request, signal, onNews) {
  let news = await ask(name, request);
  const { job } = news;
  while (news.state === "running") {
    if (signal.aborted) await ask("cancel", { job });
    news = await ask("follow", { job });
    if (news.state === "running") onNews(news);
  }
  if (news.state === "failed") throw new Refusal(news.error);
  return news.state === "done" ? { ...news.result, notes: news.notes } : null;
}
