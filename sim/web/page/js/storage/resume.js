// From a stored game to a running one, on a model that may have changed since.

import { Session } from "../simulation/session.js";
import { hasSameValues } from "../simulation/snapshot.js";
import { unpack } from "./format.js";

/** @import { StoredGame } from "./format.js" */

/** Snapshots of a run with these keys. They only save time, and only for the same model.
 * @typedef {{ keys: KeyChange[], snapshots: Uint8Array[] }} Cache */

const SLICE = 200; // frames, between which the page has a turn

/**
 * The machine is always the one that was stored. Its past is kept if a replay arrives there.
 * @param {Site} site
 * @param {Game} game
 * @param {StoredGame} stored
 * @param {Cache | undefined} cache
 * @param {(fraction: number) => void} onProgress
 * @returns {Promise<Session>}
 */
export async function resume(site, game, stored, cache, onProgress) {
  const session = await Session.start(site, game, stored.roms.on, stored.keys);
  const { player, probe, history } = session;
  const powerOn = history.origin;
  /** @param {string} packed */
  const checkpointOf = (packed) => {
    probe.model.restoreMigrated({ bytes: unpack(packed), layout: stored.layout }, powerOn.snapshot);
    return probe.checkpoint();
  };
  /** @param {number} frame */
  const replayTo = async (frame) => {
    player.seekFrame(history.latest((each) => each.frame <= frame).frame);
    while (session.frames + SLICE < frame) {
      onProgress(session.frames / stored.frames);
      await new Promise((resolve) => setTimeout(resolve));
      player.seekFrame(session.frames + SLICE);
    }
    player.seekFrame(frame);
  };

  if (stored.snapshot) {
    const saved = checkpointOf(stored.snapshot);
    const origin = stored.origin ? checkpointOf(stored.origin.snapshot) : powerOn;
    const last = Math.min(saved.frame, firstDifference(stored.keys, cache?.keys ?? []));
    const shortcuts = (cache?.snapshots ?? [])
      .flatMap((snapshot) => (probe.model.restore(snapshot) ? [probe.checkpoint()] : []))
      .filter(({ frame }) => frame > origin.frame && frame <= last);
    history.startAt(origin, shortcuts);
    await replayTo(saved.frame);
    const found = { bytes: player.model.snapshot(), layout: player.model.layout };
    if (!hasSameValues(found, { bytes: unpack(stored.snapshot), layout: stored.layout })) {
      if (shortcuts.length) return resume(site, game, stored, undefined, onProgress);
      history.startAt(saved);
    }
  }
  await replayTo(stored.frames);
  session.markPresent();
  session.showPresent();
  return session;
}

/** The first frame in which two runs have different inputs.
 * @type {(one: KeyChange[], other: KeyChange[]) => number} */
export function firstDifference(one, other) {
  let n = 0;
  while (n < one.length && String(one[n]) === String(other[n])) n++;
  return Math.min(one[n]?.[0] ?? Infinity, other[n]?.[0] ?? Infinity);
}
