import type { WideMargin } from "../element/wide-margin.ts";
import { workOf } from "../homework/answer.ts";
import { MAX_STUDENT } from "../settings/views.ts";
import { Gradebook } from "../site/gradebook.ts";

/** Runs homework inside a SCORM package: the learner's own problem, their earlier work, and their score. */
export function followGradebook(element: WideMargin): void {
  const gradebook = new Gradebook();
  const { id, name } = gradebook.learner;
  const { sample, points } = element.settings;
  const own = sample === "exercise" && !points && id && { "student-id": id, personal: "false" };
  element.load({ ...element.state, student: name.slice(0, MAX_STUDENT), ...gradebook.kept, ...own });
  element.after(gradebook.status);
  element.addEventListener("settingschange", () => gradebook.keep(workOf(element.state)));
  element.addEventListener("check", (event) => gradebook.report((event as CustomEvent).detail.score));
}
