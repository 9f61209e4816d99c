import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect } from "@playwright/test";
import { expectAccessible } from "../browser/helpers.ts";
import { fitted, seenIn, spy } from "../embedding/figure.ts";
import { built, MANUAL_POLICY, serveSite } from "../embedding/fixtures.ts";

const written = readdirSync(built("docs"), { recursive: true })
  .filter((name) => name.endsWith(".md") && !name.startsWith("reference"))
  .map((name) => name.replace(/md$/, "html"));
const generated = ["index", "widemargin/classes/SVC", "widemargin/interfaces/SVCOptions"].map(
  (name) => `reference/${name}.html`,
);

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  site: async ({}, use) => {
    const site = await serveSite({ "content-security-policy": MANUAL_POLICY });
    await use(site);
    site.close();
  },
  baseURL: ({ site }, use) => use(site.url),
});

const sidebar = (page) => page.getByRole("navigation", { name: "Sidebar" });
const follow = (page, name) => page.getByRole("banner").getByRole("link", { name }).click();

async function open(page, path = "") {
  await page.goto(`docs/${path}`);
  await page.waitForFunction(() => document.querySelector("#app").__vue_app__);
  if (await page.locator("wide-margin").count()) await fitted(page);
}

async function search(page, words) {
  await page.getByRole("button", { name: "Search" }).click();
  await page.locator("#localsearch-input").fill(words);
  return page.getByRole("option");
}

for (const [colorScheme, width, paths] of [
  ["light", 1280, written.filter((path) => /^(index|guides)/.test(path))],
  ["dark", 320, written],
]) {
  test.describe(`${colorScheme}, ${width} px`, () => {
    test.use({ colorScheme, viewport: { width, height: 800 } });

    for (const path of [...paths, ...generated])
      test(`axe finds nothing in ${path}, and nothing overflows`, async ({ page }) => {
        await open(page, path);
        await expectAccessible(page);
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
      });

    test("axe finds nothing in a search", async ({ page }) => {
      await open(page);
      await expect((await search(page, "false alarms")).first()).toBeVisible();
      await expectAccessible(page);
    });

    test("the manual has the playground's colours and font", async ({ page }) => {
      const look = () =>
        page.evaluate(() => {
          const { color, backgroundColor, fontFamily } = getComputedStyle(document.body);
          return [color, backgroundColor, fontFamily];
        });
      await page.goto("./");
      const playground = await look();
      await open(page);
      expect(await look()).toEqual(playground);
    });
  });
}

test("under a sub-path, a reader goes from the page to a guide and back, and nothing else is asked for", async ({
  page,
  site,
}) => {
  const strays = [];
  page.on(
    "request",
    (it) => /^http/.test(it.url()) && !it.url().startsWith(site.url) && strays.push(it.url()),
  );
  page.on("response", (it) => it.status() >= 400 && strays.push(it.url()));
  await page.addInitScript(spy);

  await page.goto("./");
  await follow(page, "Manual");
  await sidebar(page).getByRole("link", { name: "API reference" }).click();
  await page.getByRole("main").getByRole("link", { name: "SVC", exact: true }).click();
  await expect(page).toHaveURL(`${site.url}docs/reference/widemargin/classes/SVC.html`);
  await page.reload();
  await (await search(page, "false alarms")).first().click();
  await expect(page).toHaveURL(/docs\/guides\/anomalies\.html/);
  await fitted(page);
  expect(await seenIn(page)).toMatchObject({ errors: [], violations: [] });
  await follow(page, "Playground");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("The widest street");
  expect(strays).toEqual([]);
});

test("a search finds an option once, with its default", async ({ page }) => {
  await open(page);
  const results = await search(page, "cacheSizeMb");
  await expect(results.filter({ hasText: "Default: 500" })).toHaveCount(1);
});

test("a live block shows its code, and draws its figure", async ({ page }) => {
  await open(page);
  await sidebar(page).locator('a[href*="course-page"]').click();
  await fitted(page);
  const figure = page.locator("wide-margin").first();
  const points = await figure.getAttribute("points");
  await expect(page.locator("div:has(+ .live) code").first()).toContainText(points);
  await expect(figure.getByRole("application")).toBeVisible();
  expect(await figure.evaluate(({ model }) => model.trainingRows)).toBe(points.split(";").length);
});

test("a link to a heading below a figure shows that heading", async ({ page }) => {
  await open(page, "guides/course-page.html");
  const id = await page.locator(".live ~ h2").first().getAttribute("id");
  await page.goto("about:blank");
  await open(page, `guides/course-page.html#${id}`);
  await expect(page.locator(`#${id}`)).toBeInViewport();
});

test("the sidebar lists every page that is written by hand", async ({ page }) => {
  await open(page);
  const links = await sidebar(page)
    .getByRole("link")
    .evaluateAll((all) => all.map(({ href }) => href.split("/docs/")[1]));
  expect(["index.html", ...links].sort()).toEqual([...written, generated[0]].sort());
});

base("the server of npm start shows the manual", async ({ page }) => {
  await page.goto("/docs");
  await sidebar(page).locator('a[href*="anomalies"]').click();
  await fitted(page);
  await follow(page, "Lesson");
  await expect(page.getByRole("navigation", { name: "Site" })).toBeVisible();
});

test("a link to a missing page, anchor or file fails the build", () => {
  const folder = mkdtempSync(join(tmpdir(), "manual-"));
  const broken = ["gone.md", "other.md#gone", "#absent", "../gone.txt"];
  const whole = ["other.md", "other.md#whats-new-in-v10", "#start", "../lesson/"];
  const build = (links) => {
    writeFileSync(join(folder, "docs/index.md"), `# Start\n\n${links.map((it) => `[a](${it})`).join(" ")}`);
    const program = built("node_modules/vitepress/bin/vitepress.js");
    return spawnSync(process.execPath, [program, "build", "docs"], { cwd: folder, encoding: "utf8" });
  };
  try {
    cpSync(built("docs/.vitepress"), join(folder, "docs/.vitepress"), { recursive: true });
    writeFileSync(join(folder, "docs/other.md"), "# What's new in v1.0?");
    mkdirSync(join(folder, "site"));
    for (const name of [
      "web",
      "dist",
      "node_modules",
      "site/index.html",
      "site/lesson",
      "site/data",
      "site/marking",
    ])
      symlinkSync(built(name), join(folder, name));

    const sound = build(whole);
    expect(sound.status, sound.stderr).toBe(0);
    const { status, stderr } = build([...whole, ...broken]);
    expect(status).toBe(1);
    const named = new Set(stderr.match(/(?<=^index\.html: (\.\/)?)(?!\.\/)\S+/gm));
    expect([...named]).toEqual(broken.map((link) => link.replace(".md", ".html")));
  } finally {
    rmSync(folder, { recursive: true });
  }
});
