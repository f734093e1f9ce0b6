// How many frames to run at each refresh of a screen, whatever its rate.

const MAX_LAG = 0.1; // seconds; any further behind, the game slows down instead of catching up

export class FramePacer {
  constructor() {
    this.last = Number.NaN;
    this.owed = 0;
  }

  /** @type {(milliseconds: number, frameRate: number) => number} */
  framesDue(milliseconds, frameRate) {
    const passed = Math.min(MAX_LAG, (milliseconds - this.last) / 1000 || 0) * frameRate;
    this.last = milliseconds;
    this.owed += passed;
    // On a screen of about the console's own rate, jitter must not make it none and then two.
    const isInStep = Math.abs(passed - 1) < 0.3 && Math.abs(this.owed - 1) < 0.9;
    const due = isInStep ? 1 : Math.max(0, Math.round(this.owed));
    this.owed -= due;
    return due;
  }
}
