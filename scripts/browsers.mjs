// Finds the browsers that the tests and the benchmark drive. install-browsers.mjs gets those that are missing.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { prefixOf } from "./toolchain.mjs";

function locate(programs, macApplications, ...others) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return [
    ...programs.flatMap((program) => folders.map((folder) => join(folder, program))),
    ...macApplications.map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`),
    ...others,
  ].find(existsSync);
}

/** With none of these, Playwright uses its own download. */
export const chromiumPath =
  process.env.CHROMIUM ??
  locate(
    ["chromium", "google-chrome", "microsoft-edge", "chromium-browser"],
    ["Google Chrome", "Microsoft Edge", "Chromium"],
  );

export const firefoxPath =
  process.env.FIREFOX ??
  locate(["firefox", "firefox-esr"], ["Firefox"], join(prefixOf("firefox"), "bin/firefox"));

/** One test reopens a download in LibreOffice. */
export const officePath =
  process.env.SOFFICE ?? locate(["soffice"], [], "/Applications/LibreOffice.app/Contents/MacOS/soffice");

/** Debian's build of LIBLINEAR. */
export const liblinearPath = locate(["liblinear-train"], []);

/** WebKitGTK's driver, and the stand-in for the screen that it needs. Only Linux has them. */
export const webkitDriverPath = locate(["WebKitWebDriver"], []);
export const xvfbPath = locate(["Xvfb"], []);
