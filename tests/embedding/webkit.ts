// Playwright cannot drive an installed WebKit, so this speaks WebDriver to it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { expect } from "@playwright/test";
import { webkitDriverPath, xvfbPath } from "../../scripts/browsers.mjs";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** WebKitGTK's driver turns a finger into a mouse, so the page makes a finger's events itself. */
function touchPlot(type, clientX, clientY) {
  const finger = { pointerType: "touch", pointerId: 2, isPrimary: true, bubbles: true, composed: true };
  const plot = document.querySelector("wide-margin").shadowRoot.querySelector(".plot > canvas");
  plot.dispatchEvent(new PointerEvent(type, { ...finger, clientX, clientY }));
}

/** Gives `use` as much of a page as figure.ts needs. */
export async function withWebKit(use) {
  const screen = spawn(xvfbPath, ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x1100x24"]);
  const [display] = await once(screen.stdout, "data");
  const port = await freePort();
  const env = { ...process.env, DISPLAY: `:${String(display).trim()}` };
  const driver = spawn(webkitDriverPath, [`--port=${port}`], { env, stdio: "ignore" });
  const send = async (method, path, body) => {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
    return value;
  };
  let session = "";
  try {
    await expect(() => send("GET", "/status")).toPass({ timeout: 15_000 });
    session = `/session/${(await send("POST", "/session", { capabilities: {} })).sessionId}`;
    const post = (path, body) => send("POST", session + path, body);
    await post("/window/rect", { width: 1200, height: 1050 });
    const perform = (source, actions) => post("/actions", { actions: [{ ...source, actions }] });
    const evaluate = (action, ...args) =>
      post("/execute/sync", { script: `return (${action})(...arguments)`, args });
    const type = (text) =>
      perform(
        { type: "key", id: "keys" },
        [...text].flatMap((value) => ["keyDown", "keyUp"].map((type) => ({ type, value }))),
      );
    // A whole drag is sent at its release.
    const actions = [];
    await use({
      goto: (url) => post("/url", { url }),
      evaluate,
      mouse: {
        move: (x, y) => actions.push({ type: "pointerMove", x, y }),
        down: () => actions.push({ type: "pointerDown", button: 0 }),
        up: () =>
          perform({ type: "pointer", id: "mouse" }, [...actions.splice(0), { type: "pointerUp", button: 0 }]),
      },
      keyboard: { type, press: (key) => type({ Enter: "\uE007", Escape: "\uE00C" }[key]) },
      touchscreen: {
        touchStart: (x, y) => evaluate(touchPlot, "pointerdown", x, y),
        touchMove: (x, y) => evaluate(touchPlot, "pointermove", x, y),
        touchEnd: () => evaluate(touchPlot, "pointerup"),
      },
    });
  } finally {
    if (session) await send("DELETE", session);
    driver.kill();
    screen.kill();
  }
}
