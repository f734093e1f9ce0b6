// The positions of a machine's switches, as the history holds them: "run=0 switches=7B".

/** Those that are not named rest at their `init`.
 * @param {string} text */
export function parseSwitches(text) {
  const pairs = text ? text.split(" ").map((pair) => pair.split("=")) : [];
  return new Map(pairs.map(([name, digits]) => [name, BigInt(`0x${digits}`)]));
}

/** The same positions always give the same text.
 * @type {(values: Map<string, bigint>, resting: Map<string, bigint>) => string} */
export const formatSwitches = (values, resting) =>
  [...resting]
    .filter(([name, init]) => (values.get(name) ?? init) !== init)
    .map(([name]) => `${name}=${values.get(name)?.toString(16).toUpperCase()}`)
    .join(" ");
