// Plays each frame's samples, one straight after another.

const LEAD = 0.05; // seconds, so that a late frame leaves no gap
const MAX_LEAD = 0.2;
const FULL_SCALE = 32768;

export class Speaker {
  /** @param {number} sampleRate */
  constructor(sampleRate) {
    /** @type {AudioContext | undefined} */
    this.audio = undefined;
    this.next = 0;
    // A browser allows sound only once the user has done something.
    for (const kind of ["keydown", "pointerup"]) {
      addEventListener(kind, () => {
        this.audio ??= new AudioContext({ sampleRate });
        this.audio.resume();
      });
    }
  }

  /** @param {Int16Array} samples */
  play(samples) {
    const { audio } = this;
    if (audio?.state !== "running" || !samples.some(Boolean)) return;
    if (this.next < audio.currentTime)
      this.next = Math.ceil((audio.currentTime + LEAD) * audio.sampleRate) / audio.sampleRate;
    if (this.next > audio.currentTime + MAX_LEAD) return;
    const buffer = audio.createBuffer(1, samples.length, audio.sampleRate);
    buffer.getChannelData(0).set(Float32Array.from(samples, (sample) => sample / FULL_SCALE));
    const source = new AudioBufferSourceNode(audio, { buffer });
    source.connect(audio.destination);
    source.start(this.next);
    this.next += buffer.duration;
  }
}
