// What a student types into the worksheet. It is kept as text, so that a link gives back 1/3 and not 0.333.
import { parseTyped, plainArithmetic } from "../text/decimal.ts";
import type { Setting } from "./kinds.ts";

/** More than anyone would work out by hand. */
export const MAX_MULTIPLIERS = 40;

export const BLANK = "_";
/** Stands for text that is no number, which must not be taken for the number that was there before it. */
export const UNREADABLE = "?";

/** One entry as it is stored: "½" and "1 / 2" become "1/2", and "0,5" becomes "0.5". Any C serves to see if it can be read. */
export function tidyEntry(typed: string, blank: string): string {
  if (typed.trim() === "") return blank;
  return Number.isNaN(parseTyped(typed, Math.PI)) ? UNREADABLE : plainArithmetic(typed);
}

function entries(most: number, blank: string, allowed: string): Setting<readonly string[] | null> {
  return {
    default: null,
    allowed,
    parse(text) {
      const parts = text.split("/").map((part) => part.trim());
      const given = parts
        .join("/")
        .split(/[\s,;]+/)
        .filter(Boolean);
      const tidied = given.map((entry) => (entry === BLANK ? blank : tidyEntry(entry, blank)));
      const readable = tidied.every((entry, k) => entry !== UNREADABLE || given[k] === UNREADABLE);
      return readable && tidied.length <= most ? tidied : undefined;
    },
    format: (tidied) => tidied?.join(" ") || blank,
  };
}

export const multipliersSetting = entries(
  MAX_MULTIPLIERS,
  "0",
  `at most ${MAX_MULTIPLIERS} numbers or fractions, such as “0 1/2 0.5”`,
);

export const answersSetting = entries(4, BLANK, "w₁, w₂, b and the width, such as “1/2 1/2 -2 2√2”");
