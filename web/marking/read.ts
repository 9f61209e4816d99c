// Finds a problem and answers in text as teachers get it: pasted, or exported by a course site.
import { strFromU8, unzipSync } from "fflate";
import { ANSWER_END, ANSWER_START } from "../src/homework/answer.ts";
import { attributesOn, fromAttributes, type Reading } from "../src/settings/attributes.ts";
import { fromFragment } from "../src/settings/link.ts";
import { linkIn, unwrap, withoutStop, withTargets } from "./tidy.ts";

/** Far more than a class's answers, and little enough to hold in memory. */
const MAX_BYTES = 50_000_000;
/** Of the text before an answer. */
const MAX_SOURCE = 200;

/** Mail may break a line anywhere. */
const wrapped = (word: string) => [...word].join("\\s*");
const [START, END] = [ANSWER_START, ANSWER_END].map(wrapped);

/** A whole answer; one that has lost its end; or a link, up to the start of another. */
const ANSWER = new RegExp(
  [
    `${START}([\\w%+.=&\\s-]*?)${END}`,
    `${START}[\\w%+.=&-]*?(?=${START}|[^\\w%+.=&-]|$)`,
    `(?:https?|file)://[^\\s"<#]{0,2000}#(v=(?:(?!(?:https?|file)://|${START})[^\\s"<>])*)`,
  ].join("|"),
  "g",
);

/** One student's hand-in. */
export interface Submission {
  /** The file's name, and the text before the answer on its line. */
  readonly source: string;
  readonly reading: Reading;
}

export interface Text {
  /** None, if it was pasted. */
  readonly name?: string;
  readonly text: string;
}

const unreadable = (source: string, notice: string): Submission => ({
  source,
  reading: { given: {}, notices: [notice] },
});

const parseHtml = (text: string) => new DOMParser().parseFromString(text, "text/html");

/** From a tag, a frame, a link, a link's settings, or an answer. */
export function readProblem(text: string): Reading | undefined {
  const page = parseHtml(text);
  const tag = page.querySelector("wide-margin");
  if (tag) return fromAttributes(attributesOn(tag));
  const link = (page.querySelector("iframe")?.getAttribute("src") ?? text).trim();
  if (link.includes(ANSWER_START)) return readAnswers({ text: link }).submissions[0].reading;
  const [settings] = unwrap(link).match(/(?<=#)v=[^\s"<>]*/) ?? link.match(/^\S+=\S*$/) ?? [];
  return settings ? fromFragment(withoutStop(settings.replace(/^.*#|^[^&]*\?/, ""))) : undefined;
}

/** `strays` are the lines that hold no answer, such as a table's head. */
export function readAnswers({ name, text: given }: Text): { submissions: Submission[]; strays: string[] } {
  const text = unwrap(given);
  const submissions: Submission[] = [];
  const strays: string[] = [];
  let end = 0;
  const skipTo = (start: number) => {
    const lines = text.slice(end, start).split(/[\r\n]+/);
    const last = lines.pop() ?? "";
    // The first is the rest of the line of the answer before.
    strays.push(...lines.slice(end > 0 ? 1 : 0).filter((line) => line.trim()));
    return last;
  };
  for (const match of text.matchAll(ANSWER)) {
    const before = skipTo(match.index)
      .replace(/^[\s"]+|[\s",;:]+$/g, "")
      .slice(-MAX_SOURCE);
    const source = [name, before].filter(Boolean).join(": ");
    const fragment =
      match[1]?.replace(/\s/g, "") ??
      (match[2] &&
        linkIn(match[2], text[match.index - 1] === '"' && text[match.index + match[0].length] === '"'));
    submissions.push(
      fragment
        ? { source, reading: fromFragment(fragment) }
        : unreadable(source, "The answer was cut short."),
    );
    end = match.index + match[0].length;
  }
  const last = skipTo(text.length);
  if (last.trim() && (end === 0 || /[\r\n]/.test(text.slice(end)))) strays.push(last);
  if (name && submissions.length === 0)
    return { submissions: [unreadable(name, "The file holds no answer.")], strays: [] };
  return { submissions, strays };
}

/** Blocks and cells stay apart, as they do on the screen. */
function textOfPage(source: string): string {
  const { body } = parseHtml(withTargets(source));
  for (const block of body.querySelectorAll("p, div, br, li, tr")) block.after("\n");
  for (const cell of body.querySelectorAll("td, th")) cell.after("\t");
  return body.textContent ?? "";
}

function textOf(name: string, bytes: Uint8Array): Text {
  // Windows saves "Unicode text" as UTF-16.
  const text =
    bytes[0] === 0xff && bytes[1] === 0xfe ? new TextDecoder("utf-16le").decode(bytes) : strFromU8(bytes);
  return { name, text: /\.html?$/i.test(name) ? textOfPage(text) : text };
}

/** A zip, as course sites pack a class's work, gives a text for each file in it. */
export async function readFile(file: File): Promise<Text[]> {
  const tooLarge = new RangeError(
    `${file.name} holds over ${MAX_BYTES / 1e6} MB, which is more than answers need`,
  );
  if (file.size > MAX_BYTES) throw tooLarge;
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (!/\.zip$/i.test(file.name)) return [textOf(file.name, bytes)];
  let total = 0;
  const filter = ({ name, originalSize }: { name: string; originalSize: number }) => {
    total += originalSize;
    if (total > MAX_BYTES) throw tooLarge;
    return !/\/$|^__MACOSX\/|(^|\/)\./.test(name);
  };
  try {
    return Object.entries(unzipSync(bytes, { filter })).map((entry) => textOf(...entry));
  } catch (cause) {
    throw cause === tooLarge ? cause : new RangeError(`${file.name} is not a whole zip file`, { cause });
  }
}
