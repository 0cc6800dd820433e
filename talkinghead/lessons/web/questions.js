// Each kind of quiz, and how it draws its questions. A question is the takes to play, as
// [item, talker], and any choices; which choice is right stays here, out of the page.

const QUIZ_LENGTH = 10;
const FEWEST_PAIRS = 4;

const sentences = lesson.items.filter((item) => item.text.split(" ").length > 2);
const noun = 2 * sentences.length > lesson.items.length ? "sentence" : "word";
const someOf = (items) => shuffled(items).slice(0, QUIZ_LENGTH);
const pairable = lesson.items.filter((item) => item.unlike.length);

/** Talkers in a shuffled order that gives each a turn before any has another. */
function* talkersInTurn() {
  for (;;) yield* shuffled(lesson.talkers.keys());
}

function choiceQuestions(sound) {
  const talkers = talkersInTurn();
  return someOf(lesson.items).map((item) => {
    const isHeard = sound !== "off" && item.heardRivals.length > 0;
    const rivals = shuffled(isHeard ? item.heardRivals : item.rivals).slice(0, lesson.rivalsShown);
    const choices = shuffled([item, ...rivals]).map(({ text, phones }) => ({
      text,
      isRight: text === item.text,
      byShape: likeness(item.phones, phones),
      sounds: takenFor(item, phones),
    }));
    return { takes: [[item, talkers.next().value]], hint: item.hint, choices };
  });
}

/** Two talkers say each pair, so that "same" is never just the same pictures again. */
function pairQuestions() {
  const talkers = talkersInTurn();
  const items = someOf(pairable.length < FEWEST_PAIRS ? [...pairable, ...pairable] : pairable);
  const sameness = shuffled(items.map((_, index) => index % 2 === 0));
  return items.map((item, index) => {
    const other = sameness[index] ? item : lesson.items[shuffled(item.unlike)[0]];
    const first = talkers.next().value;
    const second = shuffled(lesson.talkers.keys()).find((talker) => talker !== first) ?? first;
    const choices = ["Same", "Different"].map((text) => {
      const isRight = (text === "Same") === sameness[index];
      const sounds = isRight || sameness[index] ? [] : takenFor(item, other.phones);
      return { text, isRight, byShape: Number(isRight), sounds };
    });
    return {
      takes: shuffled([
        [item, first],
        [other, second],
      ]),
      choices,
    };
  });
}

function typedQuestions() {
  const talkers = talkersInTurn();
  return someOf(lesson.items).map((item) => ({
    takes: [[item, talkers.next().value]],
    hint: item.hint,
  }));
}

const sheetQuestions = () =>
  lesson.sheet.map(([index, talker]) => ({
    takes: [[lesson.items[index], talker]],
    hint: lesson.items[index].hint,
  }));

const KINDS = {
  choose: {
    name: `Choose the ${noun}`,
    help: "Watch, then pick what was said.",
    prompt: "What was said?",
    draw: choiceQuestions,
  },
  pairs: {
    name: "Same or different",
    help: "Watch two clips, and say if they match.",
    prompt: "Did they say the same thing?",
    draw: pairQuestions,
  },
  type: {
    name: `Type the ${noun}`,
    help: "A word that looks the same earns credit.",
    prompt: "Type what was said",
    draw: typedQuestions,
  },
  sheet: {
    name: "Printed sheet",
    help: "The clips for your teacher’s sheet, in order.",
    prompt: "Mark your answer on the sheet",
    draw: sheetQuestions,
  },
};
if (!pairable.length) delete KINDS.pairs;
