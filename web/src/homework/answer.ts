// What a student hands in: one line of text that holds the problem and their work. It is stored data; see docs/homework.md.
import { type Attributes, settingOf, toAttributes } from "../settings/attributes.ts";
import type { Settings } from "../settings/table.ts";

export const ANSWER_START = "widemargin-answer:";
/** Shows that nothing was lost in copying. */
export const ANSWER_END = "&end";

/** The settings that are the student's own, as they are before any work. */
export const NO_WORK = { multipliers: null, answers: null, student: "", studentId: "" } as const;

export const isWork = (attribute: string) => (settingOf.get(attribute) ?? "") in NO_WORK;

export const workOf = (attributes: Attributes): Attributes =>
  Object.fromEntries(Object.entries(attributes).filter(([name]) => isWork(name)));

/** A link's settings, with nothing left that a spreadsheet, Markdown or a rich-text box would act on. */
export function toAnswer(settings: Settings): string {
  const text = String(new URLSearchParams({ v: "1", ...toAttributes(settings) }));
  return ANSWER_START + text.replaceAll("*", "%2A").replaceAll("_", "%5F") + ANSWER_END;
}
