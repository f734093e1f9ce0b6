// The game that this tab is playing, as it is stored: at each key, and once a second.

import { firstGameOf, pack, romsOf } from "./format.js";
import { newId } from "./saves.js";

/** @import { Session } from "../simulation/session.js" */
/** @import { StoredGame } from "./format.js" */
/** @import { Saves } from "./saves.js" */

const [SAVE_INTERVAL, CACHE_INTERVAL] = [1000, 30_000]; // milliseconds

export class Autosave {
  /**
   * @param {Site} site
   * @param {Saves} saves
   * @param {Session} session
   * @param {StoredGame} [from] what it was resumed from
   */
  constructor(site, saves, session, from) {
    this.site = site;
    this.saves = saves;
    this.session = session;
    this.id = newId();
    this.roms = romsOf(site, session.game, session.on);
    this.usedAt = from?.usedAt ?? 0;
    this.undo = from?.undo ?? null;
    /** What Undo would undo. */
    this.undoes = saves.find(this.undo)?.before ?? null;
    this.saved = { version: session.history.version, frames: -1, at: 0, cachedAt: 0 };
    /** Whether the browser took all that it was given. */
    this.isStored = true;
  }

  /** @returns {StoredGame} */
  get stored() {
    const { game, on, history, present, player } = this.session;
    const { origin } = history;
    return {
      roms: this.roms,
      title: game.title,
      opened: { cartridge: Boolean(game.isOpened), systemRom: Boolean(game.on[on].isOpened) },
      home: firstGameOf(this.site),
      usedAt: this.usedAt,
      before: null,
      undo: this.undo,
      keys: history.keys.filter(([from]) => from < present),
      frames: present,
      layout: player.model.layout,
      snapshot: pack(this.session.presentSnapshot),
      origin: origin.frame ? { frame: origin.frame, snapshot: pack(origin.snapshot) } : null,
    };
  }

  /** The visitor chose it or played it, so a reload comes back to it. */
  markUsed() {
    this.usedAt = Math.max(Date.now(), this.usedAt + 1);
    this.saves.noteLastUsed(this.id, this.roms);
  }

  /** @param {number} time in milliseconds */
  saveIfDue(time) {
    const { saved, session } = this;
    const isLate = time > saved.at + SAVE_INTERVAL;
    const hasChanged = session.present !== saved.frames || !this.isStored;
    if (session.history.version === saved.version && !(isLate && hasChanged)) return;
    saved.at = time;
    if (time < saved.cachedAt + CACHE_INTERVAL) return this.save();
    saved.cachedAt = time;
    this.saveWithCache();
  }

  save() {
    const { saved, session } = this;
    if (session.history.version !== saved.version) this.markUsed();
    [saved.version, saved.frames] = [session.history.version, session.present];
    this.saves.put(this.id, this.stored);
    this.isStored = this.saves.flush();
  }

  saveWithCache() {
    this.save();
    this.saves.keepCache(this.stored, this.session.history);
  }

  /** Stores a copy of the game as it is, for Undo.
   * @param {string} before what the visitor is about to do */
  saveUndoCopy(before) {
    const id = newId();
    this.markUsed();
    this.saves.put(id, { ...this.stored, before });
    [this.undo, this.undoes] = [id, before];
    this.saves.prune(this.id);
    this.save();
  }

  /** As `saveUndoCopy`, when another run takes its place. Returns the copy's id.
   * @param {string} before */
  becomeUndoCopy(before) {
    this.markUsed();
    this.saves.put(this.id, { ...this.stored, before });
    return this.id;
  }
}
