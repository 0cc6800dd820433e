// Ways to do work less often than it is asked for.

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Run `work` one call at a time. Calls made meanwhile become a single one, the last. */
export function latest(work) {
  let running = null;
  let waiting = null;

  async function drain() {
    try {
      while (waiting) {
        const args = waiting;
        waiting = null;
        await work(...args);
      }
    } finally {
      running = null;
    }
  }

  return (...args) => {
    waiting = args;
    return (running ??= drain());
  };
}

/** Run `work` once the calls have stopped for `ms`. */
export function debounced(ms, work) {
  let timer;
  return (...args) => {
    clearTimeout(timer);
    timer = setTimeout(work, ms, ...args);
  };
}

/** Return a function that runs the work it is given in order, one piece at a time. */
export function inTurn() {
  let last = Promise.resolve();
  return (work) => (last = last.then(work, work));
}
