// Checks on a figure that work with a page or frame of either Playwright or Puppeteer, under any content security policy.
import { expect } from "@playwright/test";
import { hasColor } from "../browser/drawing.ts";

/** Only the first two points are support vectors, so the street is as wide as they are apart. */
export const STREET = { points: "0,0,-1; 2,0,1; -2,0.5,-1; 5,-0.5,1", kernel: "linear", c: "Infinity" };
export const STREET_LINK = `#${new URLSearchParams({ v: "1", ...STREET })}`;
export const streetTag = (more = "") =>
  `<wide-margin points="${STREET.points}" kernel="linear" c="Infinity" ${more}></wide-margin>`;

/** Runs before a page's own scripts, and records what they do. */
export function spy() {
  const seen = { workers: 0, resultsFromWorkers: 0, compiles: 0, errors: [], violations: [] };
  globalThis.seen = seen;
  globalThis.Worker = class extends Worker {
    constructor(...given) {
      super(...given);
      seen.workers++;
      this.addEventListener("message", ({ data }) => data.type === "done" && seen.resultsFromWorkers++);
    }
  };
  const { compile } = WebAssembly;
  WebAssembly.compile = (bytes) => {
    seen.compiles++;
    return compile(bytes);
  };
  addEventListener("error", ({ message }) => seen.errors.push(message));
  addEventListener("unhandledrejection", ({ reason }) => seen.errors.push(String(reason)));
  addEventListener("securitypolicyviolation", ({ blockedURI, effectiveDirective }) => {
    // Firefox asks for an icon by itself.
    if (!blockedURI.endsWith("/favicon.ico")) seen.violations.push(effectiveDirective);
  });
}

export const seenIn = (frame) => frame.evaluate(() => globalThis.seen);

/** Waits until there are figures, and each shows a model of its present points. */
export async function fitted(frame) {
  const areFitted = () => {
    const all = [...document.querySelectorAll("wide-margin")];
    return all.length > 0 && all.every((one) => one.model && !one.figure.busy && !one.isUpdatePending);
  };
  await expect.poll(() => frame.evaluate(areFitted), { intervals: [50] }).toBe(true);
}

/** The first figure's support vectors, the width of its street, and its points. */
export const streetOf = (frame) =>
  frame.evaluate(() => {
    const { model, points } = document.querySelector("wide-margin");
    return { support: [...model.support], width: model.width, points };
  });

export async function pixelsOf(page, frame, places) {
  const corner = frame === page ? { x: 0, y: 0 } : await (await frame.frameElement()).boundingBox();
  const inFrame = await frame.evaluate((places) => {
    const { figure, shadowRoot } = document.querySelector("wide-margin");
    const box = shadowRoot.querySelector(".plot > canvas").getBoundingClientRect();
    const scale = box.width / figure.frame.width;
    return places
      .map((place) => figure.frame.toPixels(place))
      .map(([x, y]) => [box.left + scale * x, box.top + scale * y]);
  }, places);
  return inFrame.map(([x, y]) => [Math.round(corner.x + x), Math.round(corner.y + y)]);
}

/** A figure of `STREET` has its exact solution, and a drag with the real mouse widens the street that is drawn. */
export async function expectLive(page, frame = page) {
  await fitted(frame);
  expect(await streetOf(frame)).toMatchObject({ support: [0, 1], width: expect.closeTo(2, 9) });

  const [from, to] = await pixelsOf(page, frame, [
    { x: 2, y: 0 },
    { x: 3.5, y: 0 },
  ]);
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 4 });
  await page.mouse.up();
  await expect.poll(async () => (await streetOf(frame)).points[1].x).toBeCloseTo(3.5, 1);
  await fitted(frame);

  const { support, width, points } = await streetOf(frame);
  expect(support).toEqual([0, 1]);
  expect(width).toBeCloseTo(Math.hypot(points[1].x, points[1].y), 9);
  const [oldBoundary, newBoundary] = [
    { x: 1, y: -1 },
    { x: 1.75, y: -1 },
  ];
  expect(await hasColor(frame, "ink", [oldBoundary, newBoundary], 4)).toEqual([false, true]);
}
