// A value with its past and its future. Changes in a row by one gesture, such as a drag or the
// typing in a field, make one step. A gesture is any value that stands for it.

const MOST_STEPS = 500;

export class Undoable {
  constructor(present) {
    Object.assign(this, { past: [], present, future: [], gesture: null });
  }

  // The value that this gesture began with.
  before(gesture) {
    return gesture && gesture === this.gesture ? this.past.at(-1) : this.present;
  }

  change(next, gesture = null) {
    const before = this.before(gesture);
    if (before !== this.present) this.past.pop();
    const isStep = JSON.stringify(next) !== JSON.stringify(before);
    if (isStep) [this.past, this.future] = [[...this.past, before].slice(-MOST_STEPS), []];
    [this.present, this.gesture] = [next, isStep ? gesture : null];
  }

  endGesture() {
    this.gesture = null;
  }

  undo() {
    this.#step(this.past, this.future);
  }

  redo() {
    this.#step(this.future, this.past);
  }

  #step(from, to) {
    if (!from.length) return;
    to.push(this.present);
    [this.present, this.gesture] = [from.pop(), null];
  }
}
