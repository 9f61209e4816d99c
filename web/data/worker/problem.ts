import type { SvmError } from "widemargin";
import type { Problem, Sheets } from "../common/types.ts";

/** A refusal of the page's own. `option` names the reader's option that might settle it. */
export const refusal = (message: string, option?: string) => Object.assign(new Error(message), { option });

/** The library's `remedy` tells a programmer which option to set. The page has controls for that. */
export function problemOf(error: unknown): Problem {
  if (!(error instanceof Error)) return { message: String(error) };
  const {
    message,
    reason = message,
    code,
    option,
    column,
    questions = [],
    sheet,
    sheets,
  } = error as SvmError & Sheets;
  const more = questions.slice(1).map(({ reason, option, column }) => ({ message: reason, option, column }));
  return { message: code === "too-large" && !option ? message : reason, option, column, more, sheet, sheets };
}
