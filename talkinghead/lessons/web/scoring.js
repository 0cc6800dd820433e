// Scores an answer by its words, and by the shapes that they make on the lips.

const NEAR_MISS = 0.5; // The share of a word's shapes that makes a miss a near one.
const RELATED = 0.75;

const shapeOf = new Map(
  Object.entries(lesson.shapes).flatMap(([shape, { phones }]) => phones.map((p) => [p, shape])),
);
const dictionary = new Map(
  lesson.dictionary.split("\n").map((line) => [line.split(" ", 1)[0], line.split(" ").slice(1)]),
);
const isVowel = (phone) => "AEIOU".includes(phone[0]);
const soundName = (phone) => lesson.phones[phone].name;
const shapeName = (shape) => lesson.shapes[shape].phones.map(soundName).join(" ");
const same = (one, other) => one.join() === other.join();
const look = (phones) => phones.map((p) => shapeOf.get(p)).filter((s, i, all) => s !== all[i - 1]);

/** The cheapest pairing of two lists, as [one, other] with undefined for what has no partner. */
function align(ones, others, cost) {
  const table = [[0, ...others.map((_, column) => column + 1)]];
  ones.forEach((one, row) => {
    const [above, line] = [table[row], [row + 1]];
    others.forEach((other, column) => {
      line.push(
        Math.min(above[column] + cost(one, other), above[column + 1] + 1, line[column] + 1),
      );
    });
    table.push(line);
  });
  const pairs = [];
  for (let row = ones.length, column = others.length; row || column;) {
    const here = table[row][column];
    if (row && here === table[row - 1][column] + 1) pairs.unshift([ones[--row], undefined]);
    else if (column && here === table[row][column - 1] + 1)
      pairs.unshift([undefined, others[--column]]);
    else pairs.unshift([ones[--row], others[--column]]);
  }
  return pairs;
}

/** The share of shapes that two runs of phones have in common, in order. */
function likeness(phones, others) {
  const [one, other] = [look(phones), look(others)];
  const pairs = align(one, other, (a, b) => (a === b ? 0 : 2));
  return pairs.filter(([a, b]) => a === b).length / Math.max(one.length, other.length, 1);
}

/** Each sound that was said, with the sound that it was taken for, or null. */
function soundPairs(said, answered) {
  const cost = (a, b) =>
    a === b ? 0 : shapeOf.get(a) === shapeOf.get(b) ? 0.3 : isVowel(a) === isVowel(b) ? 1 : 2.5;
  return align(said, answered, cost)
    .filter(([phone]) => phone)
    .map(([phone, taken]) => [phone, taken ?? null]);
}

/** The same for a whole answer. One sentence taken for another says nothing about its sounds. */
function takenFor(item, phones) {
  const isUnrelated = item.words.length > 1 && likeness(item.phones, phones) < RELATED;
  return soundPairs(item.phones, isUnrelated ? [] : phones);
}

/** A rough reading of a word that the dictionary lacks, by the usual sound of its letters. */
function soundOut(word) {
  const spellings = Object.entries(lesson.phones)
    .flatMap(([phone, { letters }]) =>
      letters.split(" ").map((text, rank) => ({ phone, text, rank })),
    )
    .filter(({ text, rank }) => rank < 2 || (text.length === 1 && rank < 4))
    .sort((a, b) => b.text.length - a.text.length || a.rank - b.rank);
  const phones = [];
  for (let rest = word.replace(/(...)e$/, "$1"); rest;) {
    const found = spellings.find(({ text }) => rest.startsWith(text));
    if (found) phones.push(found.phone);
    rest = rest.slice(found?.text.length ?? 1);
  }
  return phones;
}

const folded = (text) =>
  text.normalize("NFKD").toLowerCase().replace(/’/g, "'").replace(/\p{M}/gu, "");
const bare = (text) => folded(text).replace(/^["'“‘(]+|["'”).,;:?!…]+$/g, "");

/** Typed text as words with phones. "7:30" or "$5" is read as the lesson's own talkers read it. */
function readTyped(typed, item) {
  const own = new Map(item.words.map((word) => [folded(word.text).replace(/'/g, ""), word.phones]));
  return typed.split(/\s+/).flatMap((token) => {
    const [, indices] = item.written.find(([text]) => bare(text) === bare(token) && token) ?? [];
    if (indices) return indices.map((index) => item.words[index]);
    const pieces = folded(token).match(/[a-z]+(?:'[a-z]+)?|\d+/g) ?? [];
    return pieces
      .flatMap((piece) => (/\d/.test(piece) ? (lesson.numbers[piece] ?? [piece]) : [piece]))
      .map((text) => ({
        text,
        phones: own.get(text.replace("'", "")) ?? dictionary.get(text) ?? soundOut(text),
      }));
  });
}

const isSameWord = (one, other) =>
  folded(one.text) === folded(other.text) || same(one.phones, other.phones);

function markOf(word, typed) {
  if (!typed) return "missed";
  if (isSameWord(word, typed)) return "right";
  if (same(look(word.phones), look(typed.phones))) return "alike";
  return likeness(word.phones, typed.phones) >= NEAR_MISS ? "near" : "missed";
}

/** Marks for each of an item's words, and its scores by word and by lip shape, from 0 to 1. */
function scoreTyped(typed, item) {
  const words = readTyped(typed, item);
  const phones = words.flatMap((word) => word.phones);
  const cost = (word, other) =>
    isSameWord(word, other) ? 0 : 1.9 - 1.5 * likeness(word.phones, other.phones);
  const pairs = same(phones, item.phones)
    ? item.words.map((word) => [word, word])
    : align(item.words, words, cost).filter(([word]) => word);
  const marks = pairs.map(([word, other]) => ({ word, mark: markOf(word, other) }));
  const right = marks.filter(({ mark }) => mark === "right").length;
  const byWord = same(phones, item.phones) ? 1 : right / Math.max(marks.length, words.length);
  const byShape = likeness(item.phones, phones);
  const result =
    byWord === 1
      ? "right"
      : byShape === 1
        ? "alike"
        : byShape >= NEAR_MISS || right
          ? "near"
          : "wrong";
  // Only words that were nearly seen say anything about which sounds are confused.
  const sounds = pairs.flatMap(([word, other], index) => {
    const { mark } = marks[index];
    if (!other || (mark === "missed" && pairs.length > 1)) return soundPairs(word.phones, []);
    return soundPairs(word.phones, (mark === "right" ? word : other).phones);
  });
  return { marks, byWord, byShape, result, sounds };
}
