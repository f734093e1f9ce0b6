// Instructions, labels and source lines, from the tables that Python has made.

import { hex, UserError } from "../text.js";

export class SymbolTable {
  /**
   * @param {Site} site
   * @param {SymbolData} table
   */
  constructor(site, table) {
    this.site = site;
    this.table = table;
  }

  /** How many bytes the instruction has, or 0 if a reset cut it short.
   * @param {number} code as the model gives it */
  length(code) {
    const [, length] = this.site.constants.opcodes[code & 0xff];
    return length <= code >>> 24 ? length : 0;
  }

  /** @type {(address: number, code: number) => string} */
  instruction(address, code) {
    const [text, length, isBranch] = this.site.constants.opcodes[code & 0xff];
    if (!this.length(code)) return this.site.constants.cutShort;
    if (length === 1) return text;
    const [second, third] = [(code >> 8) & 0xff, (code >> 16) & 0xff];
    if (!isBranch) return `${text} $${hex(second, 2)}`;
    const target = length === 2 ? ((address + 1) & 0xff00) | second : (second << 8) | third;
    return `${text} ${this.table.labels[target] ?? `$${hex(target, 4)}`}`;
  }

  /** The label that an address comes under.
   * @param {number} address */
  enclosingLabel(address) {
    return this.table.owners.findLast(([start]) => start <= address)?.[1] ?? "";
  }

  /** @param {number} address */
  source(address) {
    const [file, line] = this.table.lines[address] ?? [];
    return file === undefined ? null : { ...this.site.sources[file], line };
  }

  /** A label or hex digits, and then perhaps `+` and more hex digits.
   * @param {string} text */
  address(text) {
    const [base, offset = "0", more] = text.trim().toLowerCase().split("+");
    const { values } = this.table;
    const value = (Object.hasOwn(values, base) ? values[base] : digits(base)) + digits(offset);
    if (Number.isNaN(value) || more !== undefined)
      throw new UserError(`“${text.slice(0, 40)}” is no label or address. Give hex, as in 04A0.`);
    return value & 0xffff;
  }
}

/** @param {string} text */
const digits = (text) => Number.parseInt(/^(?:\$|0x)?([0-9a-f]{1,4})$/.exec(text)?.[1] ?? "", 16);
