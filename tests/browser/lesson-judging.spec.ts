// The lesson ticks what a student did, and says why it does not.
import { expect, test } from "@playwright/test";

/** One step of the open lesson, worked with the mouse. */
async function stepOf(page, id) {
  const step = page.locator(`#${id}`);
  const figure = step.locator("wide-margin");
  const settled = () =>
    figure.evaluate((element) => customElements.whenDefined("wide-margin").then(() => element.settled()));
  const pointTo = async (place) => {
    await step.locator(".plot").evaluate((plot) => plot.scrollIntoView({ block: "center" }));
    const box = await step.getByRole("application").boundingBox();
    const [left, top] = await figure.evaluate(({ figure }, place) => figure.frame.toPixels(place), place);
    await page.mouse.move(box.x + left, box.y + top, { steps: 2 });
  };
  await settled();
  const points = await figure.evaluate(({ figure }) =>
    figure.points.map((point, k) => ({ ...point, ...figure.fit.rows[k] })),
  );
  return {
    step,
    points,
    plain: points.find(({ alpha, label }) => alpha === 0 && label > 0),
    ringed: points.find(({ alpha, label }) => alpha > 0 && label > 0),
    async drag(from, to = from) {
      await pointTo(from);
      await page.mouse.down();
      await pointTo(to);
      await page.mouse.up();
      await settled();
    },
    async press(name) {
      await step.getByRole("button", { name }).click();
      await settled();
    },
    async set(changes) {
      await figure.evaluate(({ figure }, changes) => figure.set(changes), changes);
      await settled();
    },
    expectDone: () => expect(step.locator(".done")).toHaveText("Done"),
    async expectNotYet(reason, share = "") {
      await expect(step.locator(".reason")).toContainText(reason);
      await expect(step.locator(".share")).toHaveText(share);
      await expect(step.locator(".done")).toBeEmpty();
    },
  };
}

const IN_STREET = { x: -0.25, y: 0 };
const WRONG_SIDE = { x: -3.7, y: -0.3 };

for (const width of [1280, 360]) {
  test.describe(`at ${width} px`, () => {
    test.use({ viewport: { width, height: 800 } });
    test.beforeEach(({ page }) => page.goto("./lesson/"));

    test("Undo is no drag, and a drag through no solution is one", async ({ page }) => {
      let step = await stepOf(page, "width");
      await step.drag(step.plain, IN_STREET);
      await step.press("Undo");
      await step.expectNotYet("", "1 of 3 parts");
      await step.press("Keep only");
      await step.expectNotYet("last part", "1 of 3 parts");

      step = await stepOf(page, "kkt");
      await step.drag(step.ringed, { x: 3.7, y: 0 });
      await step.press("Undo");
      await step.expectNotYet("");
      await step.drag(step.plain, WRONG_SIDE);
      await step.expectNotYet("too far");
      await step.drag(WRONG_SIDE, IN_STREET);
      await step.expectDone();
    });

    test("the squeeze needs a point that had a ring, which may be a new one", async ({ page }) => {
      const step = await stepOf(page, "forces");
      const [, width] = (await step.step.locator(".formula").textContent()).match(/width.*=([\d.]+)/);
      await expect(step.step.locator(".task")).toContainText(`starts ${width} wide`);
      await step.drag(step.plain, IN_STREET);
      await step.expectNotYet("had no ring");
      await step.press("Undo");
      await step.drag({ x: -0.1, y: 0 });
      await step.expectNotYet("");
      await step.drag({ x: -0.1, y: 0 }, { x: -0.5, y: 0 });
      await step.expectDone();
    });

    test("the stray point is still itself once another is deleted, and no offer is a trap", async ({
      page,
    }) => {
      const step = await stepOf(page, "slack");
      await step.drag(step.plain);
      await step.press("Delete");
      await step.drag(step.points.at(-1), WRONG_SIDE);
      await expect(step.step.locator(".obstacle button")).toHaveText(["Use a soft margin"]);
      await step.press("Use a soft margin");
      await step.expectDone();
    });

    test("Reveal is named as the reason, and any lowering of the lift counts", async ({ page }) => {
      const line = await stepOf(page, "which-line");
      await line.press("Reveal");
      await line.set({ line: [-1.525, 3, 1.475, -3] });
      await line.expectNotYet("Reveal off");
      for (const _ of ["off", "on"]) await line.press("Reveal");
      await line.expectDone();

      const lift = await stepOf(page, "lift");
      for (const changes of [{ lift: 70 }, { lift: 85 }, { turn: 10 }, { sample: "xor" }])
        await lift.set(changes);
      await lift.expectDone();
    });
  });
}

test("two tabs keep each other's ticks, and Start again stops the player", async ({ page, context }) => {
  const other = await context.newPage();
  for (const tab of [page, other]) await tab.goto("./lesson/");
  await (await stepOf(other, "decision-rule")).set({ probe: [-0.4, 0] });
  await page.bringToFront();
  await (await stepOf(page, "bias")).set({ c: 0.001 });
  await other.reload();
  for (const tab of [page, other]) await expect(tab.locator(".done:not(:empty)")).toHaveCount(2);

  const { step, press } = await stepOf(page, "dual");
  await page.clock.install();
  await press("Play");
  await press("Start again");
  await page.clock.runFor(5000);
  await expect(step.getByRole("slider", { name: "Step", exact: true })).toHaveValue("1");
});
