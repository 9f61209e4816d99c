// An analyst's table: read beside pandas, and pasted into "Your data".
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";
import { preview } from "vite";
import { chromiumPath } from "../../scripts/browsers.mjs";
import { seeded } from "../generate.mjs";
import { figure, printTable, timeOf, times, verdict } from "../report.mjs";
import { runJob } from "../stage.mjs";

const ROWS = { read: 500_000, pasted: 50_000 };
const MOST_OVER_PANDAS = 2;
/** A page that is busy for longer than this no longer feels immediate. */
const LONGEST_TASK_MS = 100;
const DATES = { days: 10, "time stamps": 19 };

/** Five numbers, two categories, a date of so many characters, and a label. */
function tableOf(rows, dateLength, delimiter) {
  const { uniform } = seeded(1);
  const pick = (...values) => values[Math.floor(uniform() * values.length)];
  const row = () => [
    ...[100, 5, 1e4, 1].map((size, at) => (size * uniform()).toFixed([2, 3, 1, 4][at])),
    Math.floor(90 * uniform()),
    pick("north", "south", "east", "west"),
    pick("basic", "plus", "pro"),
    new Date(1.6e12 + 1e11 * uniform()).toJSON().slice(0, dateLength).replace("T", " "),
    pick("yes", "no"),
  ];
  const lines = [
    ["a", "b", "c", "d", "n", "site", "plan", "when", "kind"],
    ...Array.from({ length: rows }, row),
  ];
  return `${lines.map((cells) => cells.join(delimiter)).join("\n")}\n`;
}

function timeReading(rows, native) {
  const folder = mkdtempSync(join(tmpdir(), "widemargin-bench-"));
  try {
    const results = Object.entries(DATES).map(([name, length]) => {
      const job = { name, task: "read", reader: "readCsv", file: join(folder, "table.csv") };
      writeFileSync(job.file, tableOf(rows, length, ","));
      const ours = runJob({ ...job, contestant: "widemargin" });
      const pandas = native ? runJob({ ...job, contestant: "pandas" }, 60) : {};
      const against = (member, ratio = ours.ms / pandas[member]) => [
        timeOf(pandas, member),
        native ? `${times(ratio)}, ${verdict(ratio <= MOST_OVER_PANDAS)}` : "–",
      ];
      return [name, timeOf(ours), ...against("frameMs"), ...against("ms")];
    });
    const headings = [
      "dates",
      "`readCsv`",
      "pandas, to a frame",
      "over that",
      "pandas, to a matrix",
      "over that",
    ];
    const title = `${figure(rows)} rows of numbers, categories and dates, once, milliseconds`;
    printTable(`${title} (target: ${MOST_OVER_PANDAS}× pandas)`, headings, results);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

async function timePasting(rows) {
  const configFile = fileURLToPath(new URL("../../vite.config.ts", import.meta.url));
  const build = { outDir: fileURLToPath(new URL("../../site", import.meta.url)) };
  const server = await preview({ configFile, build, preview: { host: "127.0.0.1", port: 0 } });
  const browser = await chromium.launch({ executablePath: chromiumPath });
  try {
    const page = await browser.newPage({ permissions: ["clipboard-write"] });
    await page.goto(`${server.resolvedUrls.local[0]}data/`);
    await page.evaluate((text) => navigator.clipboard.writeText(text), tableOf(rows, DATES.days, "\t"));
    await page.getByRole("button", { name: "Paste cells" }).click();
    await page.evaluate(() => {
      globalThis.tasks = [];
      const note = (list) => globalThis.tasks.push(...list.getEntries().map(({ duration }) => duration));
      new PerformanceObserver(note).observe({ type: "longtask" });
    });
    const start = performance.now();
    await page.keyboard.press("ControlOrMeta+V");
    // A short text waits in its box.
    if (await page.locator("#paste").isVisible()) await page.getByText("Read these rows").click();
    await page.locator("#open .file").waitFor();
    const ms = performance.now() - start;
    const longest = Math.max(0, ...(await page.evaluate(() => globalThis.tasks)));
    const result = [figure(rows), figure(ms), longest ? figure(longest) : "< 50", LONGEST_TASK_MS];
    const headings = ["rows", "until the preview", "longest task", "target", ""];
    printTable('A paste into "Your data" in Chromium, milliseconds', headings, [
      [...result, verdict(longest <= LONGEST_TASK_MS)],
    ]);
  } finally {
    await browser.close();
    await server.close();
  }
}

export async function tables(_, { size, native }) {
  timeReading(Math.ceil(ROWS.read * size), native);
  await timePasting(Math.ceil(ROWS.pasted * size));
}
