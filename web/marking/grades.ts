import { group } from "d3-array";
import { type TwoClassFit, train } from "../src/fit/fit.ts";
import { type Marks, mark, type StepName } from "../src/homework/marks.ts";
import { asHomework } from "../src/homework/problem.ts";
import { verdictOn } from "../src/homework/verdict.ts";
import { samplePoints } from "../src/samples/index.ts";
import { plainSeed, seedFor, seedNumber } from "../src/samples/random.ts";
import { controlOf } from "../src/settings/controls.ts";
import { isSeeded, resolve, type Settings } from "../src/settings/table.ts";
import { symbolsOf } from "../src/text/notation.ts";
import type { Submission } from "./read.ts";

/** One line of the results. */
export interface Grade {
  readonly source: string;
  /** As handed in. There are none if the answer could not be read. */
  readonly settings?: Settings;
  /** There are none for an answer that was not marked. */
  readonly marks?: Marks;
  /** What the teacher should look at. */
  readonly flags: readonly string[];
}

/** After this many answers, the page gets a turn. */
const BATCH = 25;

const PARAMETERS = ["estimator", "kernel", "c", "gamma", "degree", "coef0"] as const;

const pointsOf = (settings: Settings) => settings.points ?? samplePoints(settings);

const seedOf = ({ studentId, seed }: Settings) => seedFor(studentId, seed);

export async function solve(settings: Settings, signal: AbortSignal): Promise<TwoClassFit> {
  return asHomework(await train(settings, pointsOf(settings), undefined, signal).catch(() => undefined));
}

/** How the problem that was answered differs from the one that was set, if it does. */
function difference(set: Settings, answered: Settings): string | undefined {
  const changed = PARAMETERS.find(
    (name) => (controlOf(name).applies?.(set) ?? true) && set[name] !== answered[name],
  );
  if (changed) return `${controlOf(changed).label} is ${answered[changed]}, not ${set[changed]}`;
  const [wanted, given] = [set, answered].map((settings) =>
    JSON.stringify(pointsOf(settings).map(({ x, y, label }) => [x, y, label])),
  );
  if (wanted === given) return undefined;
  const reseeded =
    !set.points && !answered.points && set.sample === answered.sample && seedOf(set) !== seedOf(answered);
  return reseeded ? "it has another seed" : "it has other points";
}

/** The problem that this student should have had, where each has their own. */
function setFor(answered: Settings, set: Settings): Settings {
  if (set.personal || answered.studentId) return { ...set, studentId: answered.studentId };
  return { ...set, seed: answered.seed };
}

/** What is doubtful about a seed that should be the student's own. */
function doubtOn(answered: Settings, set: Settings): string[] {
  if (answered.studentId.trim()) return [];
  // A page's own script puts the student's number in the seed.
  if (seedNumber(answered.seed) === seedNumber(set.seed))
    return ["It has no student number, and so answers the problem that everyone starts with."];
  const week = plainSeed(set.seed);
  const dated = week === 1 || String(answered.seed).toLowerCase().endsWith(` ${week}`.toLowerCase());
  return dated ? [] : [`Its seed does not end in “${week}”, so it may answer another week’s problem.`];
}

/** Flags what comes twice: a name, a seed that should be one's own, and the entries of an answer with no name. */
function flagRepeats(grades: readonly Grade[], personal: boolean): Grade[] {
  const isNameless = ({ settings, marks }: Grade) =>
    marks && !settings?.student.trim() && !settings?.studentId;
  const repeats = (keyOf: (grade: Grade) => unknown) => {
    const sharing = group(grades, keyOf);
    return (grade: Grade) => keyOf(grade) !== undefined && sharing.get(keyOf(grade))?.[1];
  };
  const name = repeats(({ settings }) =>
    settings?.student.trim() ? seedNumber(settings.student) : undefined,
  );
  const seed = repeats(({ settings }) => (personal && settings ? seedNumber(seedOf(settings)) : undefined));
  const entries = repeats(typedIn);
  return grades.map((grade) => {
    const doubts = [
      name(grade) && "Another answer has the same name.",
      seed(grade) && "Another answer has the same seed.",
      isNameless(grade) && !grade.source && "It has no name.",
      isNameless(grade) && entries(grade) && "It is unsigned, and another answer has the same entries.",
    ];
    return { ...grade, flags: [...grade.flags, ...doubts.filter((doubt) => typeof doubt === "string")] };
  });
}

/** Only the work and, where each has their own, the seed are taken from an answer. The problem is the teacher's. */
export async function gradeAll(
  problem: TwoClassFit,
  submissions: readonly Submission[],
  ticked: boolean,
  signal: AbortSignal,
): Promise<Grade[]> {
  // No seed changes a teacher's own points.
  const personal = (ticked || problem.settings.personal) && isSeeded(problem.settings);
  async function grade({ source, reading: { given, notices } }: Submission): Promise<Grade> {
    if (notices.length > 0) return { source, flags: [`Not marked. ${notices.join(" ")}`] };
    const settings = resolve(given);
    const set = personal ? setFor(settings, problem.settings) : problem.settings;
    const other = difference(set, settings);
    if (other) return { source, settings, flags: [`An answer to another problem: ${other}.`] };
    try {
      const fit = personal ? await solve(set, signal) : problem;
      const flags = personal ? doubtOn(settings, problem.settings) : [];
      return { source, settings, marks: await mark(fit, { ...settings, homework: true }), flags };
    } catch (error) {
      return { source, settings, flags: [`Not marked: ${(error as Error).message}`] };
    }
  }
  const grades: Grade[] = [];
  for (const [index, submission] of submissions.entries()) {
    if (index % BATCH === BATCH - 1) await new Promise((resolve) => setTimeout(resolve));
    signal.throwIfAborted();
    grades.push(await grade(submission));
  }
  return flagRepeats(grades, personal);
}

const markOf = (name: StepName) => (grade: Grade) =>
  grade.marks?.steps.find((step) => step.name === name)?.mark;

/** In words, so that no spreadsheet takes 1/4 for a date. */
function typedIn({ settings }: Grade): string | undefined {
  if (!settings) return undefined;
  const [w1 = "_", w2 = "_", b = "_", width = "_"] = settings.answers ?? [];
  return `${symbolsOf(settings).a} = ${settings.multipliers?.join(" ") || 0} | w = ${w1} ${w2} | b = ${b} | width = ${width}`;
}

/** The table, on the page and in the CSV. A score is out of 100, and empty where an answer was not marked. */
export const columns: Record<string, (grade: Grade) => string | undefined> = {
  student: ({ settings }) => settings?.student,
  source: ({ source }) => source,
  seed: ({ settings }) => (settings && !settings.points ? String(seedOf(settings)) : undefined),
  score: ({ marks }) => marks && String(Math.round(100 * marks.score)),
  multipliers: markOf("multipliers"),
  w: markOf("w"),
  b: markOf("b"),
  width: markOf("width"),
  flag: ({ flags }) => flags.join(" "),
  feedback: ({ marks }) => marks && verdictOn(marks, symbolsOf(marks.fit.settings)),
  typed: typedIn,
};
