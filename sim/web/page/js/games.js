// Changes the game in hand. Nothing changes until the new one is ready, and the old one is stored.

import { say } from "./dom.js";
import { gameOf, hasMachine, isOutdated } from "./keep/catalogue.js";
import { homeOf, romsOf } from "./keep/format.js";
import { Progress } from "./keep/progress.js";
import { resume } from "./keep/resume.js";
import { Saves } from "./keep/saves.js";
import { Session } from "./run/session.js";
import { Refusal } from "./text.js";

/** @import { Save } from "./keep/saves.js" */
/** @typedef {{ session: Session, save?: Save, notices: string[] }} Loaded */

export class Games {
  /** With the game that the visitor left, or else the site's first.
   * @param {Site} site */
  static async open(site) {
    const saves = new Saves(site);
    const [first, firstRoms] = [site.games[0], romsOf(site, site.games[0], site.first)];
    const notices = saves
      .unreadable()
      .slice(0, 1)
      .map(({ fault }) => `A stored game cannot be opened: ${fault}. It has been left as it is.`);
    const last = saves.lastUsed();
    const fits = last && last.home === homeOf(site) && hasMachine(site, last.roms);
    if (last?.keys.length && !fits) notices.push(`Your game of ${last.title} is in Saved games.`);
    const isWanted = fits && (last.keys.length || !isOutdated(site, gameOf(site, last)));

    /** @type {Loaded | undefined} */
    let loaded;
    let hasFailed = false;
    for (const save of new Set([isWanted ? last : undefined, saves.latest(firstRoms)])) {
      try {
        if (save) loaded ??= await load(site, saves, gameOf(site, save), save);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        notices.push(error.message);
        hasFailed = true;
      }
    }
    loaded ??= { session: await Session.start(site, first, site.first), notices: [] };
    const games = new Games(site, saves, loaded);
    // After a failure, a reload must try the same game again.
    if (!hasFailed && games.progress.usedAt)
      saves.noteLastUsed(games.progress.id, games.progress.roms);
    say([...notices, ...loaded.notices].join(" "));
    return games;
  }

  /**
   * @param {Site} site
   * @param {Saves} saves
   * @param {Loaded} loaded
   */
  constructor(site, saves, loaded) {
    this.site = site;
    this.saves = saves;
    this.progress = this.follow(loaded);
    /** It goes up with each request, so that a slow one cannot overrule a later one. */
    this.request = 0;
    this.onChange = () => {};
    this.store();
  }

  /** @param {Loaded} loaded */
  follow({ session, save }) {
    if (!session.present) session.play(0);
    const progress = new Progress(this.site, this.saves, session, save);
    if (save && hasLostPast(session, save)) progress.markUsed();
    return progress;
  }

  store() {
    this.saves.put(this.progress.id, this.progress.stored);
    this.saves.tidy(this.progress.id);
    this.progress.save();
  }

  /** Goes on with it, or starts it.
   * @type {(game: Game, on: string) => Promise<void>} */
  choose(game, on) {
    this.progress.saveWithCache();
    return this.change(game, on, this.saves.latest(romsOf(this.site, game, on)));
  }

  /** @param {Save} save */
  async resume(save) {
    this.progress.saveWithCache();
    await this.change(gameOf(this.site, save), save.roms.on, save);
  }

  /** From power-on. */
  restart() {
    const { game, on } = this.progress.session;
    return this.change(game, on, undefined, (old, next) => {
      [next.undo, next.undoes] = [old.retire("New game"), "New game"];
    });
  }

  async undo() {
    const { progress } = this;
    const save = this.saves.find(progress.undo);
    if (!save) {
      progress.undoes = null;
      throw new Refusal("That copy of the game is no longer kept.");
    }
    progress.saveWithCache();
    await this.change(progress.session.game, save.roms.on, save, (old, next) => {
      old.retire("Undo");
      this.saves.put(next.id, next.stored);
      this.saves.put(save.id, null);
    });
  }

  /**
   * @param {Game} game
   * @param {string} on
   * @param {Save | undefined} save
   * @param {(old: Progress, next: Progress) => void} [handOver]
   */
  async change(game, on, save, handOver) {
    const request = ++this.request;
    const loaded = save
      ? await load(this.site, this.saves, game, save)
      : { session: await Session.start(this.site, game, on), notices: [] };
    if (request !== this.request) return;
    const old = this.progress;
    old.save();
    this.progress = this.follow(loaded);
    handOver?.(old, this.progress);
    this.progress.usedAt = Math.max(this.progress.usedAt, old.usedAt);
    this.progress.markUsed();
    this.store();
    say(loaded.notices.join(" "));
    this.onChange();
  }
}

/** @type {(session: Session, save: Save) => boolean} */
const hasLostPast = (session, save) => session.history.origin.frame !== (save.origin?.frame ?? 0);

/** @type {(site: Site, saves: Saves, game: Game, save: Save) => Promise<Loaded>} */
async function load(site, saves, game, save) {
  const { on } = save.roms;
  const session = await resume(site, game, save, saves.cache(save), (fraction) =>
    say(`Replaying your game: ${Math.floor(100 * fraction)}%`),
  );
  const notices = [];
  if (hasLostPast(session, save)) {
    // A design's program is part of its model, so its author must see the new one start.
    if (on === "own" && !save.keys.length)
      return { session: await Session.start(site, game, on), save, notices: [] };
    notices.push(
      "The console has changed since this game was stored. It goes on from where you left it, " +
        "but you cannot go back before that.",
    );
  }
  if (isOutdated(site, game))
    notices.push(
      `This site's ROMs have changed. Your game of ${game.title} goes on with the earlier ones; ` +
        "the new ones are in the list of cartridges.",
    );
  return { session, save, notices };
}
