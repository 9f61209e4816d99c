// The same fits and predictions as in Node: on a page's own thread, and large ones on the workers of a plain page.
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import puppeteer from "puppeteer-core";
import { chromiumPath, firefoxPath } from "../../scripts/browsers.mjs";
import { printTable, shape, timeOf, times } from "../report.mjs";
import { staged } from "../stage.mjs";
import { largeCases } from "./large.mjs";
import { printSpeed } from "./speed.mjs";

/** Unless cases are named, a browser runs those that libsvm-js finishes in seconds. */
const MOST_ROWS = 5000;
const TYPES = { ".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm" };
/** A cross-origin isolated page gets a finer clock. */
const ISOLATED = {
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-embedder-policy": "require-corp",
};

const folderOf = (specifier) => dirname(fileURLToPath(import.meta.resolve(specifier)));

/** Serves /name/path from the files under `folders[name]`, on loopback. */
async function serve(folders, headers) {
  const server = createServer(({ url }, response) => {
    if (url === "/")
      return response
        .writeHead(200, { "content-type": "text/html", ...headers })
        .end('<script src="/peer/libsvm.js"></script>');
    // Parsing resolves any "..".
    const [, name, ...path] = new URL(url, "http://localhost").pathname.split("/");
    const file = typeof folders[name] === "string" && join(folders[name], ...path);
    if (!file || !existsSync(file)) return response.writeHead(404).end();
    response.writeHead(200, {
      "content-type": TYPES[extname(file)] ?? "application/octet-stream",
      ...headers,
    });
    response.end(readFileSync(file));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return server;
}

async function onPage(job, contestant) {
  const measure = await import("/bench/measure.mjs");
  const data = await measure.readStaged(job, async (file) =>
    (await fetch(`/case/${file}`, { cache: "no-store" })).arrayBuffer(),
  );
  if (contestant === "libsvm-js")
    return measure.fitAndPredict(measure.libsvmJs(await globalThis.libsvm, job), data);
  const library = await import("/dist/index.js");
  if (job.task === "firstAndLater") return measure.firstAndLater(library, job, data);
  if (!job.extra) return measure.fitAndPredict(measure.widemargin(library, job), data);
  const { fitMs, predictMs } = await measure.firstCalls(library, job, data);
  return { fitMs, predictMs };
}

/** Gives `use` a way to run a job, and the browser's name. Each job has a new context, as it has a new process in Node. */
async function withBrowser(name, launch, headers, use) {
  if (!launch.executablePath)
    return console.log(`\n${name} was not found, and is left out. Set ${name.toUpperCase()} to its program.`);
  const folders = {
    dist: join(folderOf("widemargin/package.json"), "dist"),
    bench: folderOf("../measure.mjs"),
    peer: folderOf("libsvm-js/dist/browser/wasm/libsvm.js"),
  };
  const browser = await puppeteer.launch({ ...launch, protocolTimeout: 600_000 });
  const server = await serve(folders, headers);
  const run = async (job, contestant) => {
    console.error(`${job.name}: ${contestant}`);
    folders.case = job.folder;
    const context = await browser.createBrowserContext();
    try {
      const page = await context.newPage();
      await page.goto(`http://127.0.0.1:${server.address().port}/`);
      return await page.evaluate(onPage, job, contestant);
    } finally {
      await context.close();
    }
  };
  try {
    await use(run, `${name} ${(await browser.version()).split("/")[1]}`);
  } finally {
    server.close();
    await browser.close();
  }
}

const speedIn =
  (name, launch) =>
  (cases, { names }) =>
    withBrowser(name, launch, ISOLATED, async (run, where) => {
      const runs = [];
      for (const spec of cases)
        await staged(spec, async (job) => {
          if (names.length === 0 && job.rows > MOST_ROWS) return;
          const results = {};
          for (const contestant of ["widemargin", "libsvm-js"])
            results[contestant] = await run(job, contestant);
          runs.push({ ...job, results });
        });
      printSpeed(runs, {}, where);
    });

/** Chromium refuses to start its sandbox as root, as in a container. */
const args = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
const CHROMIUM = { browser: "chrome", executablePath: chromiumPath, args };
export const chromium = speedIn("Chromium", CHROMIUM);
export const firefox = speedIn("Firefox", { browser: "firefox", executablePath: firefoxPath });

/** A course's page sends no special headers, and so has no shared memory. */
export const withPlainPage = (use) => withBrowser("Chromium", CHROMIUM, {}, use);

export const plain = (cases, settings) =>
  withPlainPage(async (run, where) => {
    const rows = [];
    for (const spec of largeCases(cases, settings))
      await staged(spec, async (job) => {
        const one = await run({ ...job, extra: { workers: 1 } }, "widemargin");
        const all = await run({ ...job, extra: {} }, "widemargin");
        const columns = (member) => [timeOf(all, member), times(one[member] / all[member])];
        rows.push([job.name, shape(job), ...columns("fitMs"), ...columns("predictMs")]);
      });
    const headings = ["case", "rows × columns", "fit", "over one worker", "predictAsync", "over one worker"];
    printTable(`Large cases in a plain page of ${where}, milliseconds`, headings, rows);
  });
