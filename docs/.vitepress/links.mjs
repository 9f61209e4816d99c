import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

function leadsSomewhere(url) {
  if (url.protocol !== "file:") return true;
  const path = join(fileURLToPath(url), url.pathname.endsWith("/") ? "index.html" : "");
  const anchor = decodeURIComponent(url.hash.slice(1));
  return existsSync(path) && (!anchor || readFileSync(path, "utf8").includes(` id="${anchor}"`));
}

/** Throws if a built page links to a file or an anchor that the site does not have. */
export function checkLinks(folder) {
  const pages = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".html"));
  // By address, so that a link of the sidebar is named once.
  const links = new Map();
  for (const page of pages) {
    const path = join(folder, page);
    for (const [, link] of readFileSync(path, "utf8").matchAll(/<a\b[^>]* href="(.*?)"/g))
      links.set(new URL(link, pathToFileURL(path)).href, `${page}: ${link}`);
  }
  const broken = [...links].filter(([url]) => !leadsSomewhere(new URL(url))).map(([, place]) => place);
  if (broken.length) throw new Error(`The manual has broken links:\n${broken.join("\n")}`);
}
