// All that was played, from power-on to the present, as scripts for the command line.

import { parseSwitches } from "../simulation/switches.js";
import { hex } from "../text.js";

/** @import { Session } from "../simulation/session.js" */

/** @param {Session} session */
export function keyScript(session) {
  const { constants, present, machine } = session;
  const changes = changesOf(session);
  const lines = heading(session, `run ${machine.arguments} --frames ${present} --keys THIS_FILE`);
  if (changes.some(([, , switches]) => switches))
    lines.push(
      "# Switches were moved too. A key script cannot hold them, so a replay gives another run.",
      "# The page's debugger script has both.",
    );
  /** @type {Map<string, number>} */
  const since = new Map();
  for (const [frame, bits] of [...changes, /** @type {KeyChange} */ ([present, 0])]) {
    constants.keys.forEach((key, bit) => {
      const start = since.get(key);
      if ((bits >> bit) & 1) since.set(key, start ?? frame);
      else if (since.delete(key)) lines.push(`${key}@${start}:${frame - (start ?? 0)}`);
    });
  }
  return `${lines.join("\n")}\n`;
}

/** It has the switches as well as the keys.
 * @param {Session} session */
export function debuggerScript(session) {
  const { constants, present, machine, player } = session;
  const lines = heading(session, `debug ${machine.arguments} --script THIS_FILE`);
  const { restingSwitches } = player.model;
  const positions = new Map(restingSwitches);
  let [now, down] = [0, 0];
  for (const [frame, bits, switches = ""] of changesOf(session)) {
    if (frame > now) lines.push(`frame ${frame - now}`);
    constants.keys.forEach((key, bit) => {
      if (((bits ^ down) >> bit) & 1)
        lines.push(`${(bits >> bit) & 1 ? "press" : "release"} ${key}`);
    });
    const moved = parseSwitches(switches);
    for (const [name, init] of restingSwitches) {
      const value = moved.get(name) ?? init;
      if (value !== positions.get(name)) lines.push(`set ${name} $${hex(value, 1)}`);
      positions.set(name, value);
    }
    [now, down] = [frame, bits];
  }
  return `${[...lines, `frame ${present - now}`].join("\n")}\n`;
}

/** @param {Session} session */
const changesOf = ({ history, present }) => history.keys.filter(([from]) => from < present);

/** @type {(session: Session, command: string) => string[]} */
function heading({ game, machine, history }, command) {
  const title = game.title === machine.title ? "" : `${game.title}, on the `;
  const lines = [`# ${title}${machine.title}. Replay it with:`, `# studio2 ${command}`];
  if (history.origin.frame)
    lines.push(
      `# Frames before ${history.origin.frame} were played on an earlier version of the machine,`,
      "# so a replay gives another game.",
    );
  return lines.map((line) => line.replace(/\p{C}|\p{Zl}|\p{Zp}/gu, "?"));
}
