// Starts the page, and connects the buttons that belong to no one part.

import { App, explaining } from "./app.js";
import { byId, say } from "./dom.js";
import { Games } from "./games.js";
import { download, keyScript, screenshot, waveform } from "./keep/downloads.js";
import { connectStepping } from "./look/stepping.js";
import { Menus } from "./menus.js";
import { Refusal } from "./text.js";

/** @param {App} app */
function connectButtons(app) {
  for (const action of ["rewind", "pause", "mute"]) app.hands.connect(byId(action), action);
  byId("start").onclick = () => {
    if (app.isPaused) app.resume();
    app.controls.start();
    byId("picture").focus({ preventScroll: true });
  };
  byId("play-from-here").onclick = () => {
    app.playFromHere();
    byId("picture").focus({ preventScroll: true });
  };
  byId("undo").onclick = () => {
    explaining(() => app.games.undo());
    byId("picture").focus({ preventScroll: true });
  };
  const whole = byId("full-screen");
  whole.hidden = !document.fullscreenEnabled;
  whole.onclick = () => {
    if (document.fullscreenElement) document.exitFullscreen();
    else byId("play").requestFullscreen();
    byId("picture").focus({ preventScroll: true });
  };
  byId("save-keys").onclick = () => download("studio2.keys", keyScript(app.games.progress.session));
  byId("save-picture").onclick = async () =>
    download("studio2.png", (await screenshot(app.television.canvas)) ?? "");
  byId("save-waves").onclick = () =>
    explaining(async () => {
      app.pause();
      // The whole frame, and all that is in view.
      const { session, scope } = app;
      const start = Math.min(session.frameStart, scope.start);
      const end = Math.max(session.player.model.clocks, scope.start + scope.span);
      if (end - start > 4 * session.machine.frameClocks)
        throw new Refusal("The view is far from the cursor. Click in it, and try again.");
      download("studio2.vcd", await waveform(session, start, end));
    });
}

async function main() {
  /** @type {Site} */
  const site = await (await fetch("site.json")).json();
  const games = await Games.open(site);
  const app = new App(site, games);
  new Menus(app);
  connectButtons(app);
  connectStepping(app);
  document.addEventListener(
    "visibilitychange",
    () => document.hidden && games.progress.saveWithCache(),
  );
  addEventListener("pagehide", () => games.progress.save());
  addEventListener("beforeunload", (event) => {
    games.progress.save();
    if (games.saves.hasUnstoredKeys()) event.preventDefault();
  });
  document.body.ariaBusy = "false";
  requestAnimationFrame(function refresh(time) {
    requestAnimationFrame(refresh);
    try {
      app.refresh(time);
    } catch (error) {
      [app.isPaused, app.isStale] = [true, false];
      if (!(error instanceof Refusal)) throw error;
      say(error.message);
    }
  });
}

say("");
main().catch((error) => say(`The console cannot start: ${error.message}`));
