// One game on one machine. Only playing moves its present; any other frame can be shown meanwhile.

import { Refusal } from "../text.js";
import { History } from "./history.js";
import { Model } from "./model.js";
import { Names } from "./names.js";
import { Runner } from "./runner.js";

/** @import { Trigger } from "./search.js" */

/** @type {Map<string, WebAssembly.Module>} */
const modules = new Map();

/** @type {(name: string, title: string) => Promise<WebAssembly.Module>} */
async function moduleOf(name, title) {
  try {
    // Not `compileStreaming`, which needs the host to know the file's type.
    const module =
      modules.get(name) ??
      (await WebAssembly.compile(await (await fetch(`${name}.wasm`)).arrayBuffer()));
    modules.set(name, module);
    return module;
  } catch {
    throw new Refusal(
      `The ${title} could not be downloaded. Your games are kept. Check the connection, and try again.`,
    );
  }
}

export class Session {
  /** @type {(site: Site, game: Game, on: string, keys?: KeyChange[]) => Promise<Session>} */
  static async start(site, game, on, keys = []) {
    const history = new History([...keys]);
    const machine = site.machines[on];
    const spare = async () => {
      const model = await Model.create(await moduleOf(on, machine.title), site.facts, machine);
      model.powerOn(game.on[on].systemRom, game.pages);
      return new Runner(model, history);
    };
    return new Session(site, game, on, await spare(), await spare(), spare);
  }

  /**
   * @param {Site} site
   * @param {Game} game
   * @param {string} on
   * @param {Runner} player It rests at the end of the frame that is shown.
   * @param {Runner} scope It goes wherever the analyser looks.
   * @param {() => Promise<Runner>} spare
   */
  constructor(site, game, on, player, scope, spare) {
    this.game = game;
    this.on = on;
    this.facts = site.facts;
    this.machine = site.machines[on];
    this.names = new Names(site, game.on[on].names);
    this.player = player;
    this.scope = scope;
    this.spare = spare;
    this.history = player.history;
    /** The first clock of the frame that is shown. */
    this.frameStart = 0;
    /** How many frames have been played. */
    this.present = 0;
    /** The machine after the last of them. */
    this.presentSnapshot = this.history.origin.snapshot;
  }

  /** How many have ended, with the one that is shown. */
  get frames() {
    return this.player.model.frames;
  }

  /** Plays the next frame with these keys. Returns the first clock at which the trigger fired in it.
   * @type {(bits: number, trigger?: Trigger | null) => number | undefined} */
  play(bits, trigger = null) {
    const { player } = this;
    let hit;
    if (this.frames !== this.present) this.showPresent();
    this.frameStart = player.model.clocks;
    player.record(bits);
    for (let ended = false; !ended; ) {
      ended = player.advance(undefined, trigger?.events);
      if (trigger?.fired(player.model)) hit ??= player.model.clocks;
    }
    this.notePresent();
    return hit;
  }

  /** The frame that is shown becomes the present, and any keys after it are dropped. */
  playFromHere() {
    this.player.record(this.history.keysAt(this.frames - 1));
    this.notePresent();
  }

  notePresent() {
    this.present = this.frames;
    this.presentSnapshot = this.player.model.snapshot();
  }

  showPresent() {
    if (this.present > this.history.origin.frame) return this.showFrame(this.present - 1);
    this.player.seekFrame(this.present);
    this.frameStart = this.player.model.clocks;
  }

  /** Shows the frame that a clock is in.
   * @param {number} clock */
  show(clock) {
    if (clock >= this.frameStart && clock < this.player.model.clocks) return;
    this.player.seek(clock);
    this.finishFrame();
  }

  /** @param {number} frame */
  showFrame(frame) {
    this.player.seekFrame(Math.max(this.history.origin.frame, frame));
    this.finishFrame();
  }

  finishFrame() {
    this.frameStart = this.player.model.frameStart;
    this.player.advance();
  }
}
