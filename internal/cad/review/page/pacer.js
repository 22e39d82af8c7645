
/** In triangles a frame. Most designs are painted whole in the least. */
const leastWork = 150_000;

/** Spreads a large picture over as many frames as this machine needs, so that the rest of the page never waits long. */
class Pacer {
  budget = leastWork;
  /** @type {Iterator<number> | null} */
  steps = null;

  /** @param {(finished: boolean) => void} onFrame */
  constructor(onFrame) { this.onFrame = onFrame; }

  /** Gives up the picture that is under way. @param {Iterator<number>} steps Each yields the work that it did. */
  start(steps) {
    if (!this.steps) requestAnimationFrame(() => this.frame());
    this.steps = steps;
  }

  frame() {
    const began = performance.now();
    for (let work = 0; this.steps && work < this.budget; ) {
      const step = this.steps.next();
      if (step.done) this.steps = null;
      else work += step.value;
    }
    if (this.steps) {
      requestAnimationFrame(() => {
        const took = performance.now() - began;
        this.budget = Math.max(leastWork, this.budget * (took < 35 ? 2 : took > 100 ? 0.5 : 1));
        this.frame();
      });
    }
    this.onFrame(!this.steps);
  }
}
