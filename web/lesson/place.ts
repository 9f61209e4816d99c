import { WideMargin } from "../src/element/wide-margin.ts";
import { attempt } from "../src/site/sandbox.ts";

const KEY = "widemargin:lesson-place";

/** A browser restores the reader's place before the figures have grown, and then moves it by their growth. */
export async function keepPlace(): Promise<void> {
  addEventListener("pagehide", () => attempt(() => sessionStorage.setItem(KEY, String(scrollY))));
  const [visit] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const top = attempt(() => sessionStorage.getItem(KEY));
  if (!visit || visit.type === "navigate" || !top) return;
  for (const element of document.querySelectorAll("wide-margin"))
    if (element instanceof WideMargin) await element.settled();
  scrollTo({ top: Number(top), behavior: "instant" });
}
