// Tells a raw cartridge from other bytes by its first bytecode, as firmware/images/raw_detection.py does.

import { hex } from "../text.js";

const START = 0x400;
const [RAM, RAM_END] = [0x800, 0xa00];
// Each matches an instruction's four hex digits.
const FAR_JUMP = /^[012]/;
const NEAR_JUMP = /^([34D]|70|E8)/;
const SKIP = /^(5|9..0)/;
const PLAIN = /^([67AB]|C[^0]|8..[1-6E]|9..[1248]|F.(A[69CF]|B[36]))/;

/** Whether it is sound up to its first jump or test.
 * @param {(address: number) => number | undefined} byteAt Undefined where the file has nothing. */
export function canStart(byteAt) {
  for (let at = START, first = byteAt(at); first !== undefined; first = byteAt(at)) {
    const word = (first << 8) | (byteAt(at + 1) ?? 0xff);
    const digits = hex(word, 4);
    if (SKIP.test(digits)) return true;
    if (FAR_JUMP.test(digits) || NEAR_JUMP.test(digits)) {
      const target = FAR_JUMP.test(digits) ? word & 0xfff : ((at + 1) & 0xff00) | (word & 0xff);
      return target < START || (target >= RAM && target < RAM_END) || byteAt(target) !== undefined;
    }
    if (digits[0] === "E") at += 1;
    else if (PLAIN.test(digits)) at += 2;
    else return false;
  }
  return false;
}
