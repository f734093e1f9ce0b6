// Turns the one game that version 1 stored into games of today's format.

import { field } from "../simulation/snapshot.js";
import { crc32, fromBase64, toBase64, UserError } from "../text.js";
import { checksum, DAMAGED, firstGameOf, pack, romsOf, TOO_NEW } from "./format.js";

/** @import { NamedSnapshot } from "../simulation/snapshot.js" */
/** @import { Roms, StoredGame } from "./format.js" */

/**
 * @typedef {object} Version1Game
 * @property {number} version
 * @property {number | Game & { on: Record<string, { names: SymbolData }> }} game
 *   One of the site's, or one that was opened.
 * @property {string} on
 * @property {number} frame The one that was shown.
 * @property {KeyChange[]} keys
 * @property {string[]} snapshots In order, up to that frame.
 */

/** That release's games, by the CRC-32 of the cartridge's memory. @type {Record<number, string>} */
const TITLES = { 3081665081: "Blackjack", 1921859309: "Paddle Blackjack" };
const PAGE_CLAIMED = 1;

/** The game as it was shown, and then any longer one that the analyser's cursor had left behind.
 * @type {(site: Site, text: string) => StoredGame[]} */
export function fromVersion1(site, text) {
  /** @type {{ roms: string, kept: Version1Game }} */
  const { roms: siteChecksum, kept } = JSON.parse(text);
  if (kept.version > 1) throw new UserError(TOO_NEW);
  if (kept.version !== 1 || !Number.isInteger(kept.frame)) throw new UserError(DAMAGED);
  const { on, keys } = kept;
  const bytes = fromBase64(kept.snapshots.at(-1) ?? "");
  const released = site.version1Layouts[on];
  const known = released?.size === bytes.length ? released : undefined;
  const snapshot = known && { bytes, layout: known.layout };

  const own = typeof kept.game === "number" ? undefined : kept.game;
  const listed = typeof kept.game === "number" ? site.games[kept.game] : undefined;
  const game = own ?? (siteChecksum === checksumOf(site) ? listed : undefined);
  // It did not note what a design's memories held, so the site's contents are the best guess.
  const { memories = [], loads = [] } = site.machines[on]?.defaultFirmware ?? {};
  let [roms, title] = [game && { ...romsOf(site, game, on), memories, loads }, game?.title];
  if (!roms && snapshot) {
    roms = { ...romsIn(site, on, snapshot), memories, loads };
    title = TITLES[crc32(field(snapshot, "memory cartridge.rom"))] ?? listed?.title;
  }
  if (!roms) throw new UserError("it needs the ROMs that this site had before");

  const frames = kept.frame + 1;
  /** @type {StoredGame} */
  const shown = {
    roms,
    title: title ?? "Cartridge",
    opened: { cartridge: Boolean(own), systemRom: own?.on[on].names.owners.length === 0 },
    home: own || title === listed?.title ? firstGameOf(site) : "",
    usedAt: Date.now(),
    before: null,
    undo: null,
    keys: keys.filter(([from]) => from < frames),
    frames,
    layout: snapshot?.layout ?? {},
    snapshot: snapshot ? pack(bytes) : null,
    origin: null,
  };
  const end = (keys.at(-1)?.[0] ?? 0) + 1;
  return end > frames ? [shown, { ...shown, keys, frames: end, before: "going back" }] : [shown];
}

/** All that version 1 noted of the site's ROMs.
 * @param {Site} site */
function checksumOf({ games }) {
  const roms = games.map(({ pages, on }) => [
    pages,
    Object.values(on).map((each) => each.systemRom),
  ]);
  return String(checksum(JSON.stringify(roms)));
}

/** @type {(site: Site, on: string, snapshot: NamedSnapshot) => Omit<Roms, "memories" | "loads">} */
function romsIn({ constants: { pageSize }, machines }, on, snapshot) {
  const cartridge = field(snapshot, "memory cartridge.rom");
  /** @type {Record<number, string>} */
  const pages = {};
  field(snapshot, "memory cartridge.pages").forEach((entry, page) => {
    if (entry & PAGE_CLAIMED)
      pages[page] = toBase64(cartridge.subarray(page * pageSize, (page + 1) * pageSize));
  });
  const systemRom = toBase64(field(snapshot, "memory memory.rom"));
  return { on, machine: machines[on]?.title ?? on, pages, systemRom };
}
