import type { Extent } from "../geometry/plane.ts";
import type { Label, Point } from "../geometry/points.ts";
import { samplePoints, samples } from "../samples/index.ts";
import { isRegression, resolve, type Settings } from "../settings/table.ts";
import { classesOf } from "./classes.ts";
import { extentOf, rangesOf, suits } from "./extent.ts";

/** What a figure has been told, and what follows from it. Immutable. */
export interface State {
  readonly given: Partial<Settings>;
  readonly settings: Settings;
  readonly points: readonly Point[];
  readonly classes: readonly Label[];
  /** What was fixed only to hold the axes and the colours still while points change. */
  readonly pinned: Partial<Settings>;
  /** The state before the reader first edited the points or zoomed. */
  readonly unedited?: State;
  /** Counts up with each zoom that the reader chooses, as against one that follows an edit. */
  readonly look?: number;
}

/** The settings that say which points there are. */
const dataSettings = ["points", "xRange", "yRange", "zoom", "classes", "xLabel", "yLabel", "count"] as const;
/** The settings that a new sample starts afresh. */
export const sampleSettings = [...dataSettings, "turn", "pair"] as const;

const cleared = (names: readonly string[]) => Object.fromEntries(names.map((name) => [name, undefined]));

/** `undefined` among the changes takes a setting back to its default. */
const merge = (...changes: Partial<Settings>[]): Partial<Settings> =>
  Object.fromEntries(
    Object.entries(Object.assign({}, ...changes)).filter(([, value]) => value !== undefined),
  );

export function initialState(given: Partial<Settings>): State {
  const settings = resolve(given);
  const points = settings.points ?? samplePoints(settings);
  return { given, settings, points, classes: classesOf(points, settings), pinned: {} };
}

/** The same points, unless the sample draws others for the new margin. */
function withGiven(state: State, given: Partial<Settings>): State {
  const settings = resolve(given);
  const crossed = (settings.c === Infinity) !== (state.settings.c === Infinity);
  if (crossed && samples[settings.sample].followsMargin && !settings.points) return initialState(given);
  return { ...state, given, settings, classes: classesOf(state.points, settings) };
}

const pin = (state: State, pins: Partial<Settings>): State => ({
  ...withGiven(state, merge(state.given, pins)),
  pinned: merge(state.pinned, pins),
});

/** What a change of sample makes out of date. */
function outdatedBy(changes: Partial<Settings>, { settings }: State): Partial<Settings> {
  if (!("sample" in changes)) return "count" in changes || "seed" in changes ? { points: undefined } : {};
  const [before, after] = [settings, resolve(merge(changes))].map(
    ({ sample }) => samples[sample].suggests?.estimator,
  );
  return cleared([...sampleSettings, ...(before === after ? [] : ["estimator"])]);
}

export const replacesPoints = (changes: Partial<Settings>, { studentId }: Settings) =>
  ["sample", "count", "seed", "points"].some((name) => name in changes) ||
  ("studentId" in changes && (changes.studentId ?? "") !== studentId);

export function changeSettings(state: State, changes: Partial<Settings>): State {
  const newPoints = replacesPoints(changes, state.settings);
  const newAxes = newPoints || "xRange" in changes || "yRange" in changes;
  const unpinned = cleared([...(newPoints ? Object.keys(state.pinned) : []), ...(newAxes ? ["zoom"] : [])]);
  let given = merge(state.given, unpinned, outdatedBy(changes, state), changes);
  // Regression has no hard margin.
  if (
    given.c === Infinity &&
    !("c" in changes) &&
    isRegression(resolve(given)) &&
    !isRegression(state.settings)
  ) {
    given = merge(given, { c: undefined });
  }
  if (newPoints) return initialState(given);
  return { ...withGiven(state, given), pinned: merge(state.pinned, cleared(Object.keys(changes))) };
}

function pinAxes(next: State, { settings, pinned }: State): State {
  const { x, y } = rangesOf(settings);
  return pin(
    next,
    merge({ xRange: settings.xRange ? pinned.xRange : x, yRange: settings.yRange ? pinned.yRange : y }),
  );
}

/** The page's own changes, which Reset keeps. Under new points alone, the axes stay where they are if they still suit. */
export function provide(state: State, changes: Partial<Settings>): State {
  const next = changeSettings(state, changes);
  if (next.unedited) return { ...next, unedited: changeSettings(next.unedited, changes) };
  const onlyPoints = changes.points && Object.keys(changes).length === 1;
  return onlyPoints && suits(rangesOf(state.settings), next.points) ? pinAxes(next, state) : next;
}

/** Lists the classes in the link if the points alone would not give them back. */
export function keepClasses(state: State, classes: readonly Label[]): State {
  const usual = classesOf(state.points, { ...state.settings, classes: null });
  const texts = classes.map(String);
  return pin(state, { classes: String(usual) === String(texts) ? undefined : texts });
}

const touched = (state: State): State => ({ ...state, unedited: state.unedited ?? state });

export function editPoints(state: State, points: readonly Point[]): State {
  const edited = { ...touched(state), given: merge(state.given, { points }), points };
  return keepClasses(pinAxes(edited, state), state.classes);
}

export const zoomTo = (state: State, extent: Extent, look = state.look): State =>
  withGiven({ ...touched(state), look }, merge(state.given, { zoom: [...extent.x, ...extent.y] }));

/** `earlier`, as the reader has since zoomed it. Other axes keep their own zoom. */
export function withLaterZoom(earlier: State, { settings, look = 0 }: State): State {
  const sameAxes = JSON.stringify(rangesOf(earlier.settings)) === JSON.stringify(rangesOf(settings));
  return sameAxes && settings.zoom && look > (earlier.look ?? 0)
    ? zoomTo(earlier, extentOf(settings), look)
    : earlier;
}

/** The data of `earlier`, under the present model and view. */
export function restoreData(state: State, earlier: State): State {
  const task = earlier.settings.sample === state.settings.sample ? [] : (["estimator"] as const);
  const data = [...dataSettings, "sample", "seed", ...task] as const;
  return withGiven(
    earlier,
    merge(state.given, Object.fromEntries(data.map((name) => [name, earlier.given[name]]))),
  );
}
