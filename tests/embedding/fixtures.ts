import { join } from "node:path";
import { test as base, chromium } from "@playwright/test";
import puppeteer from "puppeteer-core";
import { chromiumPath, firefoxPath } from "../../scripts/browsers.mjs";
import { root } from "../../scripts/shell.mjs";
import { htmlPage, serve } from "./server.ts";

const SUB_PATH = "/ml/week-7/svm/";

/** The content security policies of docs/embedding.md: for the element, the site's pages and the manual. */
export const STRICT = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'";
export const SITE_POLICY = `${STRICT}; worker-src 'self' blob:; style-src 'self'; img-src data:`;
export const MANUAL_POLICY = SITE_POLICY.replace(/(script|style)-src/g, "$& 'unsafe-inline'");

export const built = (...parts) => join(root, ...parts);

/** Playwright cannot drive an installed Firefox, so what runs in both browsers goes through Puppeteer. */
export function launch(name, args = []) {
  if (name === "Firefox") {
    if (!firefoxPath) throw new Error("Firefox was not found. Install it, or set FIREFOX to its program.");
    return puppeteer.launch({ browser: "firefox", executablePath: firefoxPath, args });
  }
  const asRoot = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  return puppeteer.launch({
    executablePath: chromiumPath ?? chromium.executablePath(),
    args: [...asRoot, ...args],
  });
}

/** The built site, deep in a server's paths, with the built package beside it. */
export async function serveSite(headers = {}) {
  const server = await serve({ [SUB_PATH]: built("site"), "/dist/": built("dist") }, { headers });
  const url = server.origin + SUB_PATH;
  return { ...server, url, script: `${url}widemargin.element.js` };
}

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  site: async ({}, use) => {
    const site = await serveSite();
    await use(site);
    site.close();
  },
  /** Somebody else's site, under another host name. */
  // biome-ignore lint/correctness/noEmptyPattern: as above.
  course: async ({}, use) => {
    const server = await serve(
      { "/node_modules/reveal.js/": built("node_modules/reveal.js") },
      { host: "localhost" },
    );
    await use({ ...server, page: (body, charset) => server.add(htmlPage(body, charset)) });
    server.close();
  },
});
