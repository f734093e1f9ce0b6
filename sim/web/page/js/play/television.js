// Draws the picture, and marks a pixel on it.

import { byId, context2d, elementOfType } from "../dom.js";

/** @import { Session } from "../simulation/session.js" */

export class Television {
  /** @param {(x: number, line: number) => void} onPixel */
  constructor(onPixel) {
    const canvas = elementOfType("picture", HTMLCanvasElement);
    this.canvas = canvas;
    this.graphics = context2d(canvas);
    this.image = new ImageData(1, 1);
    this.border = "";
    canvas.onclick = ({ offsetX, offsetY }) =>
      onPixel(
        Math.min(canvas.width - 1, Math.floor((offsetX * canvas.width) / canvas.clientWidth)),
        Math.min(canvas.height - 1, Math.floor((offsetY * canvas.height) / canvas.clientHeight)),
      );
  }

  /** @param {Session} session */
  draw({ player, machine, constants: { width } }) {
    const { picture } = player.model;
    const { lines, palette } = machine;
    if (this.image.height !== lines) {
      this.image = new ImageData(width, lines);
      this.image.data.fill(255);
      Object.assign(this.canvas, { width, height: lines });
    }
    const { data } = this.image;
    const isPacked = picture.length < width * lines;
    const counts = palette.map(() => 0);
    for (let n = 0; n < width * lines; n++) {
      const code = isPacked ? (picture[n >> 3] >> (7 - (n & 7))) & 1 : picture[n];
      const colour = palette[code];
      counts[code]++;
      for (let part = 0; part < 3; part++) data[4 * n + part] = colour[part];
    }
    this.graphics.putImageData(this.image, 0, 0);
    // A television shows the background around the picture too.
    const commonest = counts.indexOf(Math.max(...counts.slice(0, machine.firstLit)));
    const border = `rgb(${palette[commonest].join(" ")})`;
    if (border !== this.border) byId("tube").style.background = border;
    this.border = border;
  }

  /** @param {number} pixel its number, or -1 for none */
  mark(pixel) {
    const { width, height } = this.canvas;
    const spot = byId("spot");
    spot.hidden = pixel < 0;
    if (pixel < 0) return;
    spot.style.left = `${(100 * ((pixel % width) + 0.5)) / width}%`;
    spot.style.top = `${(100 * (Math.floor(pixel / width) + 0.5)) / height}%`;
  }
}
