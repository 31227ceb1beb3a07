// An asynchronous computation of which only the latest result is of use.

export const TYPING_DELAY_MS = 150;

/** Runs `compute` at most once at a time, and calls `render(result, error)` unless a newer run is scheduled. */
export class Task {
  #compute;
  #render;
  #timer;
  #version = 0;
  #queue = Promise.resolve();

  constructor(compute, render) {
    this.#compute = compute;
    this.#render = render;
  }

  schedule(delayMs = 0) {
    this.cancel();
    const version = this.#version;
    const enqueue = () => (this.#queue = this.#queue.then(() => this.#run(version)).catch(reportError));
    this.#timer = setTimeout(enqueue, delayMs);
  }

  cancel() {
    clearTimeout(this.#timer);
    this.#version++;
  }

  async #run(version) {
    if (version !== this.#version) return;
    const { value, reason } = (await Promise.allSettled([this.#compute()]))[0];
    if (version === this.#version) this.#render(value, reason);
  }
}
