// The game in hand, and what happens at each refresh of the screen.

import { byId, say, setText, typed } from "./dom.js";
import { Inspector } from "./look/inspector.js";
import { Scope } from "./look/scope.js";
import { followPixel } from "./look/trail.js";
import { Controls } from "./play/controls.js";
import { Hands } from "./play/hands.js";
import { Pace } from "./play/pace.js";
import { Speaker } from "./play/speaker.js";
import { Television } from "./play/television.js";
import { grouped, Refusal } from "./text.js";

/** @import { Games } from "./games.js" */
/** @import { Finger } from "./play/fingers.js" */
/** @import { Trigger } from "./run/search.js" */
/** @import { Session } from "./run/session.js" */

const LIVE_INTERVAL = 100; // milliseconds between two looks inside a running game
const [FAST_FRAMES, FASTEST_REWIND, TICKS_TO_DOUBLE] = [8, 64, 60];
const NOT_STORED =
  "This browser's storage is full or turned off, so your game is kept only while this tab is open. " +
  "Delete a saved game to make room, or download the key script.";

/** Shows what the user can mend, and the game goes on.
 * @param {() => unknown} action */
export async function explaining(action) {
  try {
    say("");
    await action();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    say(error.message);
  }
}

export class App {
  /**
   * @param {Site} site
   * @param {Games} games
   */
  constructor(site, games) {
    const { session } = games.progress;
    const redraw = () => {
      this.isStale = true;
    };
    this.site = site;
    this.games = games;
    /** The visitor's own, or a stop of the tour. */
    this.session = session;
    this.onLeaveTour = () => {};
    this.controls = new Controls(site.facts, session.game.card);
    this.isPaused = false;
    this.isMuted = false;
    this.isStale = true;
    this.lookedAt = 0;
    /** It goes up whenever the user moves on, which ends a search. */
    this.turn = 0;
    /** The game pauses when it fires. @type {Trigger | null} */
    this.trigger = null;
    /** What is held to rewind or to hurry. @type {Finger & { ticks: number } | null} */
    this.shuttle = null;
    this.pace = new Pace();
    this.speaker = new Speaker(site.facts.sampleRate);
    this.hands = new Hands(site.facts, (action, player) => this.act(action, player));
    this.television = new Television((x, line) => explaining(() => followPixel(this, x, line)));
    this.scope = new Scope((clock) => this.goTo(clock), redraw);
    this.inspector = new Inspector(site.facts, redraw);
    this.analyser = typed("analyser", HTMLDetailsElement);
    this.analyser.ontoggle = redraw;
    this.begin(session);
  }

  get isTouring() {
    return this.session !== this.games.progress.session;
  }

  /** @param {Session} session */
  begin(session) {
    const { facts, machine } = session;
    this.session = session;
    this.controls = new Controls(facts, session.game.card);
    this.shuttle = null;
    this.scope.offer(machine);
    this.scope.earliest = session.history.origin.clock;
    this.scope.cursor =
      session.frameStart + (machine.firstLine + (machine.lines >> 1)) * facts.lineClocks;
    this.scope.panTo(this.scope.cursor - (this.scope.span >> 3));
    this.run();
    this.television.draw(session);
  }

  pause() {
    this.isPaused = true;
    this.isStale = true;
    this.turn++;
    this.session.show(this.scope.cursor);
  }

  /** The visitor's game goes on from its present, wherever they have been looking. */
  resume() {
    if (this.isTouring) return this.onLeaveTour();
    const { session } = this;
    const before = session.frameStart;
    session.showPresent();
    this.scope.shift(session.frameStart - before);
    this.run();
  }

  playFromHere() {
    this.games.progress.setAside("Play from here");
    this.session.playFromHere();
    this.run();
  }

  run() {
    this.isPaused = false;
    this.turn++;
    this.scope.moveTo(this.scope.cursor);
    this.controls.recall(this.session.history.keys, this.session.frames);
    byId("trail").replaceChildren();
    this.television.mark(-1);
  }

  /** @param {number} clock */
  goTo(clock) {
    this.scope.moveTo(Math.max(this.scope.earliest, clock));
    this.pause();
  }

  /** At the present it is played, and anywhere else only shown. */
  nextFrame() {
    const { session, scope } = this;
    if (this.isTouring || session.frames !== session.present)
      return this.goTo(scope.cursor + session.machine.frameClocks);
    this.playFrame();
    this.pause();
  }

  /** @type {(action: string, player: number) => Finger | undefined} */
  act(action, player) {
    if (action === "rewind" || action === "fast") {
      if (this.isPaused) this.resume();
      if (action === "rewind") this.games.progress.setAside("Rewind");
      this.shuttle = { key: action, lifted: false, ticks: 0 };
      return this.shuttle;
    }
    if (action === "mute") this.isMuted = !this.isMuted;
    else if (action === "frame") this.nextFrame();
    else if (action === "pause") this.isPaused ? this.resume() : this.pause();
    else {
      const isForGame = this.site.facts.keys.includes(action) || action === "start";
      if (this.isPaused && (isForGame || action in this.controls.game.keys[0])) this.resume();
      return this.controls.act(action, player);
    }
    return undefined;
  }

  /** @param {number} time in milliseconds */
  refresh(time) {
    const { session, scope } = this;
    const due = this.pace.framesDue(time, session.machine.clockHz / session.machine.frameClocks);
    this.hands.pollGamepads();
    const hasRun = due > 0 && !this.isPaused;
    for (let n = 0; n < due && !this.isPaused; n++) this.tick();
    if (hasRun || this.isStale) this.television.draw(session);
    if (this.analyser.open && (this.isStale || (hasRun && time > this.lookedAt + LIVE_INTERVAL))) {
      const pixel = this.inspector.draw(session, scope.cursor);
      this.television.mark(this.isPaused ? pixel : -1);
      scope.draw(session, !this.isPaused);
      this.lookedAt = time;
    }
    this.isStale = false;
    if (this.shuttle?.key !== "rewind") this.games.progress.saveIfDue(time);
    this.drawControls();
    this.drawProgress();
  }

  tick() {
    const { session, shuttle } = this;
    if (shuttle?.key === "rewind") {
      const before = session.frameStart;
      const frames = Math.min(
        FASTEST_REWIND,
        2 * 2 ** Math.floor(shuttle.ticks++ / TICKS_TO_DOUBLE),
      );
      session.showFrame(session.frames - 1 - frames);
      session.playFromHere();
      this.scope.shift(session.frameStart - before);
    } else {
      for (let n = 0; n < (shuttle ? FAST_FRAMES : 1) && !this.isPaused; n++) this.playFrame();
    }
    if (shuttle?.lifted) {
      this.shuttle = null;
      if (shuttle.key === "rewind") this.run();
    }
  }

  playFrame() {
    const { session } = this;
    const before = session.frameStart;
    const bits = this.controls.next();
    if (this.clearsGame(bits))
      this.games.progress.setAside(this.controls.isStarting ? "Start" : "CLEAR");
    const hit = session.play(bits, this.trigger);
    if (!this.isMuted && !this.shuttle) this.speaker.play(session.player.model.sound);
    this.scope.shift(session.frameStart - before);
    if (hit !== undefined) this.goTo(hit);
  }

  /** Whether CLEAR is among these keys, with something to lose since the last one.
   * @param {number} bits */
  clearsGame(bits) {
    const { history, present } = this.session;
    const clear = 1 << this.site.facts.keys.indexOf("CLEAR");
    if (!(bits & clear) || history.keysAt(present - 1) & clear) return false;
    return history.keys.findLast(([, down]) => down)?.[1] !== clear;
  }

  drawProgress() {
    const { session, isTouring } = this;
    const { undoes, isStored } = this.games.progress;
    const away = session.present - session.frames;
    const isAway = !isTouring && away !== 0;
    const frames = `${grouped(Math.abs(away))} ${Math.abs(away) === 1 ? "frame" : "frames"}`;
    byId("hint").hidden = isAway;
    byId("away").hidden = !isAway;
    setText(byId("distance"), `You are looking ${frames} ${away > 0 ? "back" : "ahead"}.`);
    byId("undo").hidden = !undoes || isTouring;
    setText(byId("undo"), `Undo ${undoes}`);
    setText(byId("unsaved"), isStored ? "" : NOT_STORED);
  }

  drawControls() {
    const { session, controls, hands } = this;
    const keys = controls.isPlaying
      ? controls.game.keys[0]
      : { ...controls.game.keys[0], start: "Start" };
    setText(
      byId("hint"),
      controls.hint((name) => hands.nameOf(name, keys)),
    );
    setText(byId("pause"), this.isPaused ? "Play" : "Pause");
    setText(byId("mute"), this.isMuted ? "Unmute" : "Mute");
    document.body.classList.toggle("paused", this.isPaused);
    const choice = typed("choice", HTMLSelectElement);
    if (choice.selectedIndex !== controls.chosen) choice.selectedIndex = controls.chosen;
    hands.draw(session.history.keysAt(session.frames - 1), session.game.card.captions);
  }
}
