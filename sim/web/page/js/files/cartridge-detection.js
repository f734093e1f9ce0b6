// Tells a raw cartridge from other bytes by its first bytecode, as the loader does.
// tests/sim/web/raw_files.txt holds the two to the same answers.

import { hex } from "../text.js";

/** Undefined where the file has nothing. @typedef {(address: number) => number | undefined} ByteAt */
/** The first jump's target, and where more bytecode must be.
 * @typedef {{ isSound: boolean, target?: number, onward?: number[] }} Opening */

const START = 0x400;
const [RAM, RAM_END] = [0x800, 0xa00];
const [RETURN, ERASED] = [0xc0, 0xff];
const MAX_JUMPS = 8;
// Each matches an instruction's four hex digits.
const FAR_JUMP = /^[012]/;
const NEAR_JUMP = /^([34D]|70|E8)/;
const SKIP = /^(5|9..0)/;
const PLAIN = /^([67AB]|C[^0]|8..[1-6E]|9..[1248]|F.(A[69CF]|B[36]))/;
// These two match an opcode of the CPU.
const NO_USE_AFTER_RESET = /^[012A][^0]/; // LDN, INC, DEC and PLO of an unknown register
const INPUT = /^6[9A-F]/; // which a system ROM may begin with, to turn the display on

/** Whether it is sound up to its first jump or test.
 * @param {ByteAt} byteAt */
export const canStart = (byteAt) => readOpening(byteAt, START).isSound;

/** Whether its first jump is one that machine code would hardly spell by chance.
 * @type {(image: Uint8Array, byteAt: ByteAt, entryPoints: number[]) => boolean} */
export function looksLikeCartridge(image, byteAt, entryPoints) {
  const { target } = readOpening(byteAt, START);
  if (target === undefined) return false;
  const there = byteAt(target);
  if (there === undefined) return entryPoints.includes(target);
  const first = image.find((byte) => !INPUT.test(hex(byte, 2))) ?? 0;
  return (
    NO_USE_AFTER_RESET.test(hex(first, 2)) && there !== 0 && there !== ERASED && staysSound(byteAt)
  );
}

/** Any bytes may pass for a few instructions, but not past several jumps.
 * @param {ByteAt} byteAt */
function staysSound(byteAt) {
  const starts = [START];
  for (let n = 0; n < Math.min(starts.length, MAX_JUMPS); n++) {
    const { isSound, onward = [] } = readOpening(byteAt, starts[n]);
    if (!isSound) return false;
    starts.push(...onward.filter((at) => byteAt(at) !== undefined && !starts.includes(at)));
  }
  return true;
}

/** @type {(byteAt: ByteAt, start: number) => Opening} */
function readOpening(byteAt, start) {
  for (let at = start, first = byteAt(at); first !== undefined; first = byteAt(at)) {
    const word = (first << 8) | (byteAt(at + 1) ?? ERASED);
    const digits = hex(word, 4);
    if (first === RETURN) return { isSound: start !== START };
    if (SKIP.test(digits)) return { isSound: true };
    if (FAR_JUMP.test(digits) || NEAR_JUMP.test(digits)) {
      const isFar = FAR_JUMP.test(digits);
      const target = isFar ? word & 0xfff : ((at + 1) & 0xff00) | (word & 0xff);
      if (target >= START && (target < RAM || target >= RAM_END) && byteAt(target) === undefined)
        break;
      const isNative = digits[0] === "0";
      return { isSound: true, target, onward: isNative ? [] : isFar ? [target] : [target, at + 2] };
    }
    if (digits[0] === "E") at += 1;
    else if (PLAIN.test(digits)) at += 2;
    else break;
  }
  return { isSound: false };
}
