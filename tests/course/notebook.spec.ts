// The built widemargin.py, alone in a folder with a notebook, in each host that the manual names.
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "@playwright/test";
import { lacks } from "../../scripts/optional.mjs";
import { ensurePrograms } from "../../scripts/toolchain.mjs";
import { fitted } from "../embedding/figure.ts";
import { built } from "../embedding/fixtures.ts";

const bin = ensurePrograms("notebooks");
test.skip(() => lacks(bin, "conda, which installs JupyterLab and Quarto,"));
// Starting a kernel, Quarto or JupyterLab takes most of it.
test.setTimeout(180_000);

const HEADING = "$5 & $6 </script> {{< x >}} `a`";
const [, manualsCell] = readFileSync(built("docs/embedding.md"), "utf8").match(
  /^```python\n(.*?figure.*?)^```/ms,
);
const CELLS = [
  manualsCell,
  `import pandas as pd
table = pd.DataFrame({"größe": [0, 2, -2], "<mass>": [0, 0, 1]}, index=[7, 8, 9])
figure(table, pd.Series(["no; never", "yes, <b>", "no; never"]), C=np.inf, heading=${JSON.stringify(HEADING)})`,
];

/** A folder with the module and a notebook, and the means to run the hosts' programs there. */
function classroom() {
  const cwd = test.info().outputPath("notes");
  mkdirSync(cwd, { recursive: true });
  copyFileSync(built("dist/widemargin.py"), join(cwd, "widemargin.py"));
  const cells = CELLS.map((source, k) => ({
    cell_type: "code",
    id: `c${k}`,
    metadata: {},
    outputs: [],
    execution_count: null,
    source,
  }));
  const metadata = { kernelspec: { name: "python3", language: "python", display_name: "Python 3" } };
  writeFileSync(
    join(cwd, "notes.ipynb"),
    JSON.stringify({ nbformat: 4, nbformat_minor: 5, metadata, cells }),
  );
  const options = {
    cwd,
    env: { HOME: cwd, PATH: bin + delimiter + process.env.PATH, CONDA_PREFIX: join(bin, "..") },
  };
  // Quarto finds its parts through what conda's activation sets.
  const activated =
    'for script in "$CONDA_PREFIX"/etc/conda/activate.d/*.sh; do . "$script"; done; exec "$@"';
  const run = (...command) =>
    String(execFileSync("bash", ["-c", activated, "-", ...command], { ...options, stdio: "pipe" }));
  return { cwd, options, run };
}

async function expectFigures(page) {
  await expect(page.locator("wide-margin .plot")).toHaveCount(2, { timeout: 90_000 });
  await fitted(page);
  const [first, second] = await page.locator("wide-margin").all();
  expect(await first.evaluate(({ points, state }) => [points.length, state.kernel])).toEqual([80, "rbf"]);
  expect(
    await second.evaluate(({ state, model }) => ({ ...state, classes: model.classes, width: model.width })),
  ).toMatchObject({
    heading: HEADING,
    "x-label": "größe",
    "y-label": "<mass>",
    classes: ["no; never", "yes, <b>"],
    width: expect.closeTo(2, 9),
  });
  // N picks a point, and A adds one. JupyterLab would take A to add a cell.
  await second.getByRole("application").press("a");
  await expect.poll(() => second.evaluate(({ points }) => points.length)).toBe(4);
}

for (const [host, command] of [
  ["an exported notebook", "jupyter nbconvert --execute --to html notes.ipynb"],
  ["Quarto", "quarto render notes.ipynb --execute --no-execute-daemon --to html"],
]) {
  test(`figures are live in ${host}, with no network`, async ({ page, context }) => {
    const { cwd, run } = classroom();
    run(...command.split(" "));
    await context.setOffline(true);
    await page.goto(pathToFileURL(join(cwd, "notes.html")).href);
    await expectFigures(page);
  });
}

test("figures are live in JupyterLab", async ({ page }) => {
  const token = randomUUID();
  const flags = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--port=0",
    `--IdentityProvider.token=${token}`,
  ];
  const offline = [
    "--LabApp.news_url=None",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
  ];
  const server = spawn("jupyter-lab", [...flags, ...offline], classroom().options);
  try {
    let log = "";
    server.stderr.on("data", (text) => {
      log += text;
    });
    const address = () => log.match(/http:\/\/127\.0\.0\.1:[1-9]\d*/)?.[0];
    await expect.poll(address, { timeout: 60_000 }).toBeDefined();
    await page.setViewportSize({ width: 1400, height: 2200 });
    await page.goto(`${address()}/lab/tree/notes.ipynb?token=${token}`);
    await expect(page.getByText("| Idle")).toBeVisible({ timeout: 90_000 });
    await page.getByRole("menuitem", { name: "Run", exact: true }).click();
    await page.getByRole("menuitem", { name: "Run All Cells", exact: true }).click();
    await expectFigures(page);
    await expect(page.locator(".jp-CodeCell")).toHaveCount(2);
  } finally {
    server.kill();
  }
});

test("what cannot be shown is refused, with its row or its name", () => {
  const calls = {
    "figure(np.zeros((4, 3)), [0, 1, 0, 1])": "shape (4, 3)",
    "figure([[0, 0], [1, np.nan]], [0, 1])": "Row 1 has a missing",
    "figure([[0, 0], [1, 1]], ['a', None])": "Row 1 has a missing",
    "figure([[0, 0], [1, 1]], [0])": "each of the 2 rows",
    "figure([['a', 0]], [0])": "only numbers",
    "figure(np.zeros((7, 2)), range(7))": "7 classes",
    "figure([[0, 0]], [0], onclick='x')": "no setting 'onclick'",
    "figure([1, 2], [3.5, 4]).attributes": "'points': '1.0,3.5,1;2.0,4.0,1', 'estimator': 'svr'",
  };
  const program = `import sys, numpy as np
from widemargin import figure
for call in sys.argv[1:]:
    try: print(eval(call))
    except ValueError as error: print(error)`;
  const lines = classroom()
    .run("python", "-c", program, ...Object.keys(calls))
    .trim()
    .split("\n");
  expect(lines).toEqual(Object.values(calls).map((words) => expect.stringContaining(words)));
});
