// The three steps from a pixel back to the instruction that drew it, as buttons.

import { byId, createElement, elementOfType } from "../dom.js";
import { findPixel, findWriter } from "../simulation/pixel-search.js";
import { hex, UserError, withCommas } from "../text.js";

/** @import { App } from "../app.js" */

/** @type {(app: App, x: number, line: number) => Promise<void>} */
export async function followPixel(app, x, line) {
  const { session } = app;
  const trail = byId("trail");
  /** @type {(words: string, clock?: number) => HTMLElement} */
  const step = (words, clock) => {
    const onclick = () => clock !== undefined && app.goTo(clock);
    const item = createElement(
      "li",
      {},
      clock === undefined ? words : createElement("button", { onclick }, words),
    );
    return trail.appendChild(item);
  };
  elementOfType("pixel-x", HTMLInputElement).value = String(x);
  elementOfType("pixel-line", HTMLInputElement).value = String(line);
  trail.replaceChildren();
  const { sent, fetch } = findPixel(session, x, line);
  if (sent === undefined)
    throw new UserError("No picture was sent in this frame. Try a later one.");
  app.goTo(sent);
  step(`Pixel ${x} of line ${line} is sent in clock ${withCommas(sent)}.`, sent);
  if (!fetch) return void step("No DMA cycle fetched it, so the display is off.");
  step(`DMA fetched its byte, ${hex(fetch.byte, 2)}, from ${hex(fetch.address, 4)}.`, fetch.clock);

  const waiting = step("Looking for the instruction that wrote it…");
  const writer = await findWriter(session, fetch, () => waiting.isConnected);
  if (!waiting.isConnected) return;
  waiting.remove();
  if (writer === "ROM") return void step("That is not RAM, so nothing wrote it.");
  const { frame } = session.history.origin;
  const since = frame ? `frame ${withCommas(frame)}, where this game's past begins` : "power-on";
  if (!writer) return void step(`Nothing has written that byte since ${since}.`);
  const { symbols } = session;
  const enclosingLabel = symbols.enclosingLabel(writer.address);
  const place = hex(writer.address, 4) + (enclosingLabel && `, in ${enclosingLabel},`);
  const instruction = symbols.instruction(writer.address, writer.code);
  step(`${instruction} at ${place} wrote it in frame ${withCommas(writer.frame)}.`, writer.clock);
}
