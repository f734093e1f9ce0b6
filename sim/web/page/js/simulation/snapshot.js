// Snapshots of different models, whose values are matched by name.

/** The bytes of a machine, and where each value is in them.
 * @typedef {{ bytes: Uint8Array, layout: Layout }} NamedSnapshot */

/** @type {(snapshot: NamedSnapshot, name: string) => Uint8Array} */
export function field({ bytes, layout }, name) {
  const [offset, size, count] = layout[name];
  return bytes.subarray(offset, offset + size * count);
}

/** A copy of `base`, with each value that `saved` also has, cut to its new width.
 * @type {(saved: NamedSnapshot, base: NamedSnapshot) => Uint8Array} */
export function migrated(saved, base) {
  const bytes = base.bytes.slice();
  for (const [name, [offset, size, count, bits]] of Object.entries(base.layout)) {
    if (!Object.hasOwn(saved.layout, name)) continue;
    const [, oldSize, oldCount] = saved.layout[name];
    const old = field(saved, name);
    for (let n = 0; n < Math.min(count, oldCount); n++) {
      for (let byte = 0; byte < size; byte++) {
        const mask = (1 << Math.min(8, Math.max(0, bits - 8 * byte))) - 1;
        bytes[offset + n * size + byte] = byte < oldSize ? old[n * oldSize + byte] & mask : 0;
      }
    }
  }
  return bytes;
}

/** Whether `found` has the values of `saved`, as far as both models have them.
 * @type {(found: NamedSnapshot, saved: NamedSnapshot) => boolean} */
export const hasSameValues = (found, saved) =>
  migrated(saved, found).every((byte, n) => byte === found.bytes[n]);
