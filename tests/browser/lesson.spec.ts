import { expect, test } from "@playwright/test";
import { expectAccessible } from "./helpers.ts";

const STEPS = 17;

async function calm(page) {
  await page.waitForFunction(() =>
    [...document.querySelectorAll("wide-margin")].every(
      ({ figure, isUpdatePending, shadowRoot }) =>
        (figure?.fit || figure?.failure) &&
        !figure.busy &&
        !isUpdatePending &&
        !shadowRoot.querySelector('[aria-busy="true"]'),
    ),
  );
}

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 320],
]) {
  test(`every figure opens on its view, and axe finds nothing: ${colorScheme}, ${width} px`, async ({
    page,
  }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    await page.goto("./lesson/");
    await calm(page);
    await expect(page.locator(".step .formula")).toHaveCount(STEPS);
    await expect(page.locator(".notice, .done:not(:empty), .math:not(:has(math))")).toHaveCount(0);
    await page
      .locator("details")
      .evaluateAll((all) => all.map((details) => details.setAttribute("open", "")));
    await expectAccessible(page);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  });
}

test("the contents name every step, tick those that are done, and lead to them", async ({ page }) => {
  await page.addInitScript(() => localStorage.setItem("widemargin:lesson:1", "width"));
  await page.goto("./lesson/#loss");
  await calm(page);
  await expect(page.locator("#loss h2")).toBeInViewport();
  const contents = page.getByRole("navigation", { name: "Steps" });
  const titles = await page.locator(".step h2").allTextContents();
  await expect(contents.getByRole("link")).toHaveText(titles.map((title) => title.replace(/^\d+ /, "")));
  await contents.getByRole("link", { name: "done" }).click();
  await expect(page.locator("#width h2")).toBeInViewport();
  await expect(page.locator("#width .task")).toContainText(/Try it\s+Done\s+Drag a plain point/);
});

test("no figure has slack before the lesson has explained it", async ({ page }) => {
  await page.goto("./lesson/");
  await calm(page);
  const costs = await page
    .locator(".step:has(~ #slack) wide-margin")
    .evaluateAll((all) => all.map(({ model }) => model.params.C));
  expect(costs).toEqual(Array(11).fill(Infinity));
});

test("the whole lesson can be done with the keyboard alone", async ({ page }) => {
  test.setTimeout(240_000);
  await page.goto("./lesson/");
  await calm(page);
  let step = page.locator("main");
  const begin = (id) => {
    step = page.locator(`#${id}`);
  };
  const keys = async (...names) => {
    for (const name of names) await page.keyboard.press(name);
    await calm(page);
  };
  const tabTo = async (role, name, key = "Tab") => {
    const target = await step.getByRole(role, { name, exact: true }).elementHandle();
    for (let presses = 0; !(await target.evaluate((element) => element.matches(":focus"))); presses++) {
      expect(presses, `${name} can be reached`).toBeLessThan(30);
      await page.keyboard.press(key);
    }
  };
  const done = () => expect(step.locator(".done")).toHaveText("Done");
  const notYet = async (share) => {
    await expect(step.locator(".share")).toContainText(share);
    await expect(step.locator(".done")).toBeEmpty();
  };
  const until = async (reached, ...names) => {
    for (let presses = 0; !(await reached()); presses++) {
      expect(presses, `${names} gets there`).toBeLessThan(70);
      await keys(...names);
    }
  };
  const untilDone = (...names) => until(() => step.locator(".done").textContent(), ...names);
  /** Picks the point that scores highest, given the point and its multiplier. */
  const pick = async (score) => {
    const points = await step
      .locator("wide-margin")
      .evaluate(({ figure }) =>
        figure.points.map((point, index) => ({ ...point, ...figure.fit.rows[index] })),
      );
    const scores = points.map(score);
    await tabTo("application");
    await keys(...Array(scores.indexOf(Math.max(...scores)) + 1).fill("n"));
  };

  begin("which-line");
  const scoreAtEnd = (end) =>
    step
      .locator("wide-margin")
      .evaluate(
        ({ model, settings }, k) => model.decisionFunction([settings.line.slice(k, k + 2)])[0],
        2 * end,
      );
  /** Takes each end of the line, the first of which has the focus, across to the solver's boundary. */
  const findBoundary = async () => {
    for (const end of [0, 1]) {
      await keys("ArrowLeft");
      const side = Math.sign(await scoreAtEnd(end));
      await until(async () => side * (await scoreAtEnd(end)) < 0.05, side > 0 ? "ArrowLeft" : "ArrowRight");
      await keys("Tab");
    }
  };
  await tabTo("button", "First end of your line");
  await findBoundary();
  await notYet("1 of 2");
  await tabTo("button", "Reveal the widest street");
  await keys("Enter");
  await done();

  begin("why-widest");
  await tabTo("button", "First end of your line");
  const turn = (...names) => keys(...Array(4).fill(names).flat());
  await turn("Shift+ArrowLeft", "Shift+ArrowDown", "Tab", "Shift+ArrowRight", "Shift+ArrowUp", "Shift+Tab");
  await notYet("1 of 2");
  await turn("Shift+ArrowRight", "Shift+ArrowUp", "Tab", "Shift+ArrowLeft", "Shift+ArrowDown", "Shift+Tab");
  await findBoundary();
  await done();

  begin("decision-rule");
  await tabTo("button", "The new point u");
  await untilDone("Shift+ArrowLeft");

  begin("width");
  await pick(({ value }) => value);
  await keys("ArrowUp", "Escape");
  await pick(({ alpha }) => alpha);
  await keys("ArrowUp");
  await notYet("2 of 3");
  const formula = await step.locator(".formula").textContent();
  await tabTo("button", "Keep only the support vectors");
  await keys("Enter");
  await done();
  await expect(step.locator(".formula")).toHaveText(formula);

  begin("forces");
  await pick(({ alpha, label }) => alpha * label);
  await untilDone("ArrowLeft");

  begin("kkt");
  await pick(({ alpha, label, value }) => (alpha === 0 && label > 0 ? -value : -Infinity));
  await untilDone("ArrowLeft");

  begin("by-hand");
  for (const name of "AC") {
    await tabTo("textbox", `Multiplier of ${name}`);
    await keys("1", "/", "4", "Enter");
  }
  for (const [name, text] of Object.entries({ "w₁": ".5", "w₂": ".5", b: "-2", Width: "2.828" })) {
    await tabTo("textbox", name);
    await keys(...text, "Enter");
  }
  await done();

  begin("dual");
  await tabTo("slider", "Step");
  await keys("End", "Shift+Tab", "Enter");
  await notYet("1 of 2");
  await keys("Tab", "End");
  await done();

  begin("summit");
  await tabTo("slider", "Step");
  await keys("End");
  await tabTo("slider", "C hard margin", "Shift+Tab");
  await untilDone("PageDown");

  begin("kernel");
  await tabTo("slider", "Row i");
  await keys("ArrowRight");
  await tabTo("slider", "γ kernel sharpness", "Shift+Tab");
  await untilDone("PageUp");

  begin("lift");
  await tabTo("slider", "Lift");
  await keys("Home", "End", "Tab", "ArrowRight");
  await notYet("3 of 4");
  await tabTo("combobox", "Data", "Shift+Tab");
  await keys("ArrowUp");
  await done();

  begin("slack");
  await pick((_, index) => index);
  await until(() => step.getByText("has no solution").first().isVisible(), "Shift+ArrowLeft");
  await tabTo("slider", "C hard margin", "Shift+Tab");
  await untilDone("PageDown");

  begin("cheapest");
  await tabTo("button", "First end of your line");
  await findBoundary();
  await untilDone("ArrowRight");

  begin("bias");
  await tabTo("slider", "C cost of slack");
  await untilDone("PageDown");

  begin("loss");
  await tabTo("application");
  await untilDone("n");

  begin("large-c");
  await tabTo("slider", "C cost of slack");
  await keys("End");
  await untilDone("PageDown");

  begin("choosing");
  await tabTo("slider", "γ, along the path");
  await untilDone("ArrowRight");
  await keys("Tab", "Tab", "Tab", "Enter");
  await expect(step.getByText("learnt these points by heart")).toBeVisible();
  await expect(page.locator(".done:not(:empty)")).toHaveCount(STEPS);

  await page.reload();
  await expect(page.locator(".done:not(:empty)")).toHaveCount(STEPS);
  await page.locator("#slack").getByRole("button", { name: "Start again" }).click();
  await page.reload();
  await expect(page.locator(".step:has(.done:empty)")).toHaveId("slack");
});

test("a short cut to a task's last state earns no tick", async ({ page }) => {
  await page.goto("./lesson/");
  await calm(page);
  const step = (id) => page.locator(`#${id}`);
  const set = async (id, changes) => {
    await step(id)
      .locator("wide-margin")
      .evaluate(({ figure }, changes) => figure.set(changes), changes);
    await calm(page);
  };
  await set("which-line", { reveal: true });
  await set("which-line", { line: [-1.525, 3, 1.475, -3] });
  await step("width").getByRole("button", { name: "Keep only the support vectors" }).click();
  // A new point in the middle of the street, which narrows it to less than half.
  await step("forces").getByRole("application").click();
  for (const _ of Array(8))
    await step("kkt")
      .getByRole("application")
      .press("End")
      .then(() => page.keyboard.press("Delete"));
  await set("dual", { step: 5000 });
  await step("dual").getByRole("button", { name: "Shuffle" }).click();
  await set("kernel", { gamma: 20 });
  await set("lift", { sample: "xor" });
  await set("slack", { c: 3 });
  await set("choosing", { c: 1000 });
  await expect(step("dual").locator(".share")).toHaveText("1 of 2 parts");
  await expect(page.locator(".done:not(:empty)")).toHaveCount(0);
});

test("a reload on a phone keeps the reader's place", async ({ page }) => {
  await page.setViewportSize({ width: 375, height: 740 });
  await page.goto("lesson/");
  await calm(page);
  const figure = page.locator("#by-hand wide-margin");
  await figure.evaluate((element) => element.scrollIntoView({ behavior: "instant" }));
  await page.reload();
  await calm(page);
  await expect.poll(async () => Math.abs((await figure.boundingBox()).y)).toBeLessThan(50);
});
