// Reads a cartridge or a system ROM that the user has chosen. docs/formats.md has the formats.

import { crc32, hex, latin1, Refusal, toBase64 } from "../text.js";
import { canStart } from "./plausible.js";

/** @import { Session } from "../run/session.js" */
/** @typedef {Map<number, Uint8Array>} Pages */

const [BLOCK_COUNT, TITLE, PAGE_TABLE, TABLE_END] = [4, 32, 64, 128]; // in a .st2 header
const CONVERT = "Make a .st2 of it with studio2 export, or run studio2 web on it.";
/** @type {NameTable} */
const NO_NAMES = { symbols: {}, labels: {}, owners: [], lines: {} };

/**
 * The game that it makes with the one in hand, and the machine to run that on.
 * @param {Site} site
 * @param {Pick<Session, "game" | "on">} current
 * @param {File} file
 * @param {boolean} isSystemRom Even if this is false, a known system ROM is taken for one.
 * @returns {Promise<[Game, string]>}
 */
export async function openFile(site, current, file, isSystemRom) {
  const { files } = site.facts;
  try {
    if (file.size > files.mostBytes)
      throw new Refusal(`it is over ${files.mostBytes >> 10} KB. ${CONVERT}`);
    const bytes = new Uint8Array(await file.arrayBuffer());
    refuseOthers(files, file.name, bytes);
    const family = files.systemRoms[crc32(bytes.subarray(0, files.systemBytes))];
    return isSystemRom || family || crc32(bytes.subarray(0, 4)) === files.rcaStart
      ? withSystemRom(site, current, bytes, machineFor(site, current, family))
      : withCartridge(site, current, bytes, file.name);
  } catch (error) {
    const cause = error instanceof Refusal ? error.message : "it cannot be read. Choose a file.";
    throw new Refusal(`${file.name.slice(0, 60)}: ${cause}`);
  }
}

/** @type {(files: Facts["files"], name: string, bytes: Uint8Array) => void} */
function refuseOthers(files, name, bytes) {
  const text = latin1(bytes);
  const other = Object.entries(files.others).find(([start]) => text.startsWith(start));
  const machine = files.extensions[name.slice(name.lastIndexOf(".")).toLowerCase()];
  if (!text) throw new Refusal("it is empty. Copy it again.");
  if (text.startsWith("RCA2")) return;
  if (other) throw new Refusal(`it is ${other[1]}. Choose a .st2 or .bin file.`);
  if (text.startsWith("PK\x03\x04")) throw new Refusal("it is a zip. Unpack it first.");
  if (isText(bytes) || /:[0-9a-f]{10}/i.test(text.replaceAll("\0", "")))
    throw new Refusal(`it is text. If it is a source or Intel HEX: ${CONVERT}`);
  if (machine) throw new Refusal(`it is for ${machine}. If it is a cartridge, rename it to .bin.`);
}

/** A program has control codes, if only in its addresses.
 * @param {Uint8Array} bytes */
function isText(bytes) {
  const isWide = ["\xff\xfe", "\xfe\xff"].includes(latin1(bytes.subarray(0, 2)));
  const letters = bytes.filter((byte) => byte || !isWide);
  const isControl = (/** @type {number} */ byte) =>
    byte < 32 && ![9, 10, 12, 13, 26].includes(byte);
  return (
    !letters.some(isControl) && 4 * letters.filter((byte) => byte > 127).length < letters.length
  );
}

/** @type {(site: Site, current: Pick<Session, "on">, family?: string) => string} */
function machineFor(site, current, family = site.machines[current.on].family) {
  if (family in site.machines) return family;
  if (family === site.machines[current.on].family) return current.on;
  throw new Refusal(`it is for another console. Run studio2 web --console ${family} with it.`);
}

/** @type {(site: Site, current: Pick<Session, "game">, bytes: Uint8Array, on: string) => [Game, string]} */
function withSystemRom(site, { game }, bytes, on) {
  const sizes = site.machines[on].systemRomSizes;
  if (!sizes.includes(bytes.length))
    throw new Refusal(`it has ${bytes.length} bytes, and a system ROM has ${sizes.join(" or ")}.`);
  return [{ ...game, on: { [on]: { systemRom: toBase64(bytes), names: NO_NAMES } } }, on];
}

/** @type {(site: Site, current: Pick<Session, "game" | "on">, bytes: Uint8Array, name: string) => [Game, string]} */
function withCartridge(site, current, bytes, name) {
  const { facts, machines } = site;
  const isSt2 = latin1(bytes.subarray(0, 4)) === "RCA2";
  const pages = isSt2 ? readSt2(facts, bytes) : readRaw(facts, machines[current.on], bytes);
  const numbers = [...pages.keys()].sort((a, b) => a - b);
  const checksum = crc32(numbers.flatMap((number) => [...(pages.get(number) ?? [])]));
  const on = machineFor(site, current, facts.files.consoles[checksum]);
  const stray = numbers.find((number) => !machines[on].cartridgePages.includes(number));
  if (stray !== undefined || checksum === facts.files.tester) {
    const cause = stray === undefined ? "it needs more memory" : `it uses page ${hex(stray, 2)}`;
    throw new Refusal(`${cause}, which this page's slot lacks. Run studio2 web on it.`);
  }
  const header = isSt2 ? latin1(bytes.subarray(TITLE, PAGE_TABLE)).split("\0")[0] : "";
  const card = site.cards[checksum] ?? site.unknownCard;
  // A system ROM that the user has opened stays in.
  const isOwn = !current.game.on[current.on].names.owners.length && on === current.on;
  const consoles = Object.keys(machines).filter(
    (each) => each === on || machines[each].family === each,
  );
  const fitting = consoles.filter((each) =>
    numbers.every((n) => machines[each].cartridgePages.includes(n)),
  );
  const game = {
    title: card.title || header.replace(/\p{C}/gu, "").trim() || name.slice(0, 60),
    card,
    pages: Object.fromEntries([...pages].map(([number, page]) => [number, toBase64(page)])),
    on: isOwn
      ? current.game.on
      : Object.fromEntries(fitting.map((each) => [each, machines[each].bare])),
  };
  return [game, on];
}

/** Real files miscount their blocks both ways, so trust the smaller.
 * @type {(facts: Facts, bytes: Uint8Array) => Pages} */
function readSt2({ pageSize }, bytes) {
  const blocks = Math.min(bytes[BLOCK_COUNT], Math.floor(bytes.length / pageSize)) - 1;
  if (!(blocks >= 1) || (blocks < bytes[BLOCK_COUNT] - 1 && bytes.length % pageSize))
    throw new Refusal("it is cut short. Copy it again.");
  const table = bytes.subarray(PAGE_TABLE, TABLE_END);
  const numbers = [...table.subarray(0, blocks)];
  const listsMore = table[blocks] > table[blocks - 1];
  if (listsMore && blocks < bytes[BLOCK_COUNT] - 1)
    throw new Refusal("it is cut short. Copy it again.");
  const isUncounted = listsMore && table[blocks] < 16 && bytes.length >= (blocks + 2) * pageSize;
  if (isUncounted || new Set(numbers).size < numbers.length)
    throw new Refusal("its header does not match its pages. Find another copy.");
  return new Map(
    numbers.map((page, n) => [page, bytes.subarray((n + 1) * pageSize, (n + 2) * pageSize)]),
  );
}

/** @type {(facts: Facts, machine: Machine, bytes: Uint8Array) => Pages} */
function readRaw({ pageSize, files }, { cartridgePages }, bytes) {
  const layouts = cartridgePages[0] === files.layouts[0][0] ? files.layouts : [cartridgePages];
  const layout = layouts.find((pages) => bytes.length <= pages.length * pageSize);
  if (!layout) throw new Refusal(`it is too long for a raw cartridge. ${CONVERT}`);
  const isPadded = layout === files.layouts.at(-1);
  /** @type {Pages} */
  const pages = new Map();
  layout.slice(0, Math.ceil(bytes.length / pageSize)).forEach((number, n) => {
    const page = new Uint8Array(pageSize).fill(files.erased);
    page.set(bytes.subarray(n * pageSize, (n + 1) * pageSize));
    // Padding must not hide the RAM's mirror.
    const isPadding = isPadded && n >= 4 && page.every((byte) => byte === files.erased);
    if (cartridgePages.includes(number) && !isPadding) pages.set(number, page);
  });
  const end = Math.max(...pages.keys()) * pageSize + ((bytes.length - 1) % pageSize);
  const byteAt = (/** @type {number} */ at) =>
    at <= end ? pages.get(Math.floor(at / pageSize))?.[at % pageSize] : undefined;
  // Whole pages may be data for another system ROM.
  if (layouts === files.layouts && bytes.length % pageSize && !canStart(byteAt))
    throw new Refusal("it does not look like a cartridge. It may be for another machine.");
  return pages;
}
