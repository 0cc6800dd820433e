// The pose on the sliders: values by term, such as "action raise_eyebrow.left" or "snapshot joy".

export const SIDES = ["left", "right"];
const listeners = [];

export const pose = {
  values: {},
  /** Whether it has been changed since it was taken from the script. */
  isTouched: false,

  onChange: (listener) => listeners.push(listener),

  /** With a side, the value that side has in all. */
  get(term, side) {
    return (this.values[term] ?? 0) + (side ? (this.values[`${term}.${side}`] ?? 0) : 0);
  },

  isLopsided(term) {
    return this.get(term, "left") !== this.get(term, "right");
  },

  /** Set both sides of some terms. */
  set(values) {
    const sides = Object.keys(values).flatMap((term) =>
      SIDES.map((side) => [`${term}.${side}`, 0]),
    );
    this.load({ ...this.values, ...Object.fromEntries(sides), ...values }, true);
  },

  setSide(term, side, value) {
    const [left, right] = SIDES.map((each) => (each === side ? value : this.get(term, each)));
    if (left === right) this.set({ [term]: left });
    else
      this.load(
        { ...this.values, [term]: 0, [`${term}.left`]: left, [`${term}.right`]: right },
        true,
      );
  },

  load(values, isTouched = false) {
    this.values = Object.fromEntries(Object.entries(values).filter(([, value]) => value));
    this.isTouched = isTouched;
    for (const listener of listeners) listener();
  },
};
