// The strip of keyframes. A motion is one [keys] form, and every change is written straight to it.

import { $, clamp, fill, h, onDrag } from "../core/dom.js";
import { actor, edit, names } from "../core/names.js";
import { latest } from "../core/pacing.js";
import { ask } from "../core/server.js";
import { editor } from "../editor/editor.js";
import { ticks } from "../preview/lanes.js";
import { Player } from "../preview/player.js";
import { pose } from "./held-pose.js";

const STEP_S = 0.05;
const LEAST_SPAN_S = 3;
const FIRST_TIME_S = 0.5;
const NEW = -1;
const NUDGES = { ArrowLeft: -STEP_S, ArrowRight: STEP_S };

const snapped = (time_s) => Number((Math.round(Math.max(time_s, 0) / STEP_S) * STEP_S).toFixed(2));

export function keyframes(view, showPose) {
  const strip = $("#key-strip");
  const player = new Player(showHead, showPose);
  player.view = view;
  /** Which of the script's motions is shown; with null, the actor's first. */
  let chosen = null;
  let time_s = FIRST_TIME_S;

  const motions = () => names.script?.motions ?? [];
  const owns = (motion) => motion?.actor.toLowerCase() === actor().name.toLowerCase();
  const index = () =>
    chosen === NEW || owns(motions()[chosen]) ? chosen : motions().findIndex(owns);
  const keys = () => motions()[index()]?.keys ?? [];
  const selected = () => keys().findIndex((key) => key.time_s === time_s);
  const span_s = () =>
    Math.max(LEAST_SPAN_S, Math.ceil(1.2 * (keys().at(-1)?.time_s ?? 0)), Math.ceil(time_s));
  const left = (at_s) => `${(100 * at_s) / span_s()}%`;
  const timeAt = (event) =>
    snapped(
      clamp((event.clientX - strip.getBoundingClientRect().left) / strip.clientWidth, 0, 1) *
        span_s(),
    );
  const change = (type, details) => edit({ type, motion: index(), ...details });

  function show() {
    if (!names.script) return;
    const own = [...motions().entries()].filter(([, motion]) => owns(motion));
    fill(
      $("#motion"),
      [...own.map(([at, motion]) => [at, `Motion on line ${motion.line}`]), [NEW, "New motion"]],
      index(),
    );
    $("#ease").value = motions()[index()]?.ease ?? "cosine";
    $("#ease").disabled = $("#play-keys").disabled = index() === NEW;
    const marks = ticks(0, span_s(), strip.clientWidth / span_s());
    $("#key-ruler").replaceChildren(
      ...marks.map((tick) => h("span", { style: `left: ${left(tick.time_s)}` }, tick.text)),
    );
    const hadFocus = $("#key-marks").contains(document.activeElement);
    const hint = keys().length ? [] : [h("p", {}, "Pose the face, pick a time, and add a key")];
    $("#key-marks").replaceChildren(...keys().map(mark), ...hint);
    if (hadFocus) $("#key-marks").children[Math.max(selected(), 0)]?.focus();
    showTime();
  }

  function showTime() {
    if (document.activeElement !== $("#key-time")) $("#key-time").value = time_s;
    $("#set-key span").textContent = selected() < 0 ? "Add key" : "Update key";
    $("#delete-key").disabled = selected() < 0;
    keys().forEach((_, key) => ($("#key-marks").children[key].ariaPressed = key === selected()));
    showHead();
  }

  function showHead() {
    $("#key-head").style.left = left(Math.min(player.playing ? player.time_s : time_s, span_s()));
  }

  function mark({ time_s: at_s, pose: held }, key) {
    const button = h("button", { style: `left: ${left(at_s)}`, "aria-label": `Key at ${at_s} s` });
    const move = (to_s) => {
      if (to_s === at_s) return;
      time_s = to_s;
      change("move", { key, time_s }).finally(show);
    };
    const select = () => {
      time_s = at_s;
      pose.load(held);
      showTime();
    };
    onDrag(button, (down) => {
      down.stopPropagation();
      let to_s = at_s;
      const follow = (event) => {
        if (Math.abs(event.clientX - down.clientX) > 3 || to_s !== at_s) to_s = timeAt(event);
        button.style.left = left(to_s);
      };
      select();
      return { move: follow, end: () => move(to_s) };
    });
    button.onclick = (event) => event.detail || select(); // From the keyboard.
    button.onkeydown = (event) => {
      if (event.key in NUDGES) move(snapped(at_s + NUDGES[event.key]));
      if (["Delete", "Backspace"].includes(event.key)) change("delete", { key });
    };
    return button;
  }

  /** A pose that has been worked on stays, so that it can be keyed at the new time. */
  const followKeys = latest(async () => {
    if (pose.isTouched || index() === NEW) return;
    const between = await ask("between", { script: names.script.script, motion: index(), time_s });
    if (!pose.isTouched) pose.load(between);
  });

  function goTo(to_s) {
    time_s = to_s;
    showTime();
    followKeys();
  }

  async function setKey() {
    if (index() === NEW) {
      const end = await edit({
        type: "motion",
        actor: actor().name,
        cursor: editor.cursor,
        time_s,
        pose: pose.values,
      });
      const { number } = editor.view.state.doc.lineAt(end);
      chosen = motions().findLastIndex((motion) => motion.line <= number);
    } else await change("key", { time_s, pose: pose.values });
    pose.isTouched = false;
    show();
  }

  onDrag(strip, (down) => {
    goTo(timeAt(down));
    return { move: (event) => goTo(timeAt(event)) };
  });
  $("#key-time").oninput = ({ target }) => {
    if (!(target.valueAsNumber >= 0)) return;
    goTo(Math.min(Number(target.valueAsNumber.toFixed(3)), target.max));
    show();
  };
  $("#motion").onchange = ({ target }) => {
    chosen = Number(target.value);
    show();
    followKeys();
  };
  $("#ease").onchange = ({ target }) => change("ease", { ease: target.value });
  $("#set-key").onclick = setKey;
  $("#delete-key").onclick = () => change("delete", { key: selected() });
  $("#play-keys").onclick = async () => {
    if (
      await player.perform("play-motion", {
        text: editor.text,
        motion: index(),
        shot: $("#framing").value,
      })
    )
      await player.play();
  };
  return { show, player };
}
