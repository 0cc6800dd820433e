// Moving between the parts, and the keys.

const PARTS = { study, quiz, results };

function openPart(name) {
  markCurrent(document.querySelectorAll("nav button"), $(`to-${name}`));
  PARTS[name].open();
}

function replay() {
  $($("study").hidden ? "watch" : "replay").click();
}

function onKey(event) {
  const isModified = event.ctrlKey || event.metaKey || event.altKey;
  if (isModified || event.target === $("typed") || $("player").hidden) return;
  const key = event.key.toLowerCase();
  if (key === "r") replay();
  else if ($("study").hidden) $("choices").children[key - 1]?.click();
  else if (key === "," || key === ".") study.step(key === "." ? 1 : -1);
  else if (key === "p" || key === "n") $(key === "n" ? "item-on" : "item-back").click();
}

for (const [name, part] of Object.entries(PARTS)) {
  part.build();
  $(`to-${name}`).onclick = () => openPart(name);
}
$("see-results").onclick = () => {
  openPart("results");
  $("to-results").focus();
};
video.onclick = replay;
document.addEventListener("keydown", onKey);
openPart("study");
