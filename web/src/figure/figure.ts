import { type Failure, type Fit, optionsOf, train } from "../fit/fit.ts";
import { Scheduler } from "../fit/scheduler.ts";
import type { Frame } from "../geometry/frame.ts";
import type { Extent } from "../geometry/plane.ts";
import type { Label, Point } from "../geometry/points.ts";
import type { Reading } from "../settings/attributes.ts";
import type { Settings } from "../settings/table.ts";
import { defaultPalette, type Palette } from "../theme/theme.ts";
import { startingFrame } from "./extent.ts";
import { History } from "./history.ts";
import * as states from "./state.ts";
import { TypedWork } from "./work.ts";

/** A single change waits this long for its fit, so that the two are usually drawn together, once. */
const GRACE_MS = 20;

export interface FigureListener {
  /** Something on show has changed. */
  changed(): void;
  /** A gesture has moved on. The next frame shows it, with the newest model that has arrived by then. */
  moved?(): void;
  announced(text: string): void;
}

const problemOf = ({ settings }: states.State) => JSON.stringify([settings.estimator, optionsOf(settings)]);

/** One figure's state, and the fitting that follows it. It knows nothing of the DOM. */
export class Figure {
  /** The latest fit, which may be a step behind `points`. There is none after a failure. */
  fit?: Fit;
  failure?: Failure;
  /** What was wrong with the values given, by where they came from. */
  readonly notices = new Map<string, string>();
  /** Both are kept current by the plot. */
  frame: Frame;
  palette: Palette = defaultPalette;
  selected?: number;
  hovered?: number;
  /** The points before the reader's own edit, if that made the present ones, and not Undo, Reset or the page. */
  editedFrom?: readonly Point[];
  /** How often every setting has been replaced. Whatever a view was doing ends then. */
  loads = 0;
  /** What views work out beside the fit. */
  readonly backgrounds = new Set<{ readonly busy: boolean }>();

  #state = states.initialState({});
  #history = new History<states.State>();
  readonly #work = new TypedWork();
  #listener?: FigureListener;
  #gesturing = false;
  #looks = 0;
  /** Whether the newest fit started from the one before it. That is quick, but then history shows in the result. */
  #warm = false;
  #grace?: ReturnType<typeof setTimeout>;
  readonly #scheduler = new Scheduler<Fit | Failure>((outcome) => this.#finish(outcome));

  constructor() {
    this.frame = startingFrame(this.settings);
  }

  get settings(): Settings {
    return this.#state.settings;
  }

  get points(): readonly Point[] {
    return this.#state.points;
  }

  get classes(): readonly Label[] {
    return this.#state.classes;
  }

  /** Whether a fit is under way. */
  get busy(): boolean {
    return this.#scheduler.busy;
  }

  /** Whether a drag or another stream of changes is under way. Without one, the figure is a function of its settings. */
  get gesturing(): boolean {
    return this.#gesturing;
  }

  /** The point that is lit in every view. */
  get highlight(): number | undefined {
    return this.hovered ?? this.selected;
  }

  get can() {
    return { undo: this.#history.canUndo, redo: this.#history.canRedo, reset: !!this.#state.unedited };
  }

  /** Picks a class's colour and shape. */
  classIndex(label: Label): number {
    return Math.max(this.classes.indexOf(label), 0);
  }

  /** Nothing is fitted before this. */
  start(listener: FigureListener): void {
    this.#listener = listener;
    this.#refit(false);
  }

  stop(): void {
    this.#listener = undefined;
    this.#scheduler.cancel();
  }

  /** Replaces every setting on the page's behalf, with nothing to undo. */
  load({ given, notices }: Reading): void {
    this.notices.clear();
    for (const notice of notices) this.notices.set(notice, notice);
    this.#history = new History();
    this.loads++;
    this.#enter(states.initialState(given), false);
  }

  /** Opens a link that the reader has followed. Undo brings their own points back. */
  follow(reading: Reading): void {
    const history = this.#history;
    // Undo must not lead back to homework's points, where they would be solved.
    if (this.can.reset && !this.settings.homework) history.record(this.#state);
    this.load(reading);
    if (!this.settings.homework) this.#history = history;
  }

  /** Changes from the page, by attribute, script or message. They are not the reader's to undo. */
  provide(changes: Partial<Settings>): void {
    const state = this.#listener
      ? states.provide(this.#state, changes)
      : states.changeSettings(this.#state, changes);
    if (state.points !== this.points) this.#history = new History();
    this.#enter(state, false);
  }

  /** `undefined` takes a setting back to its default. Give a `gesture` for a stream of changes, as from a slider. */
  set(changes: Partial<Settings>, gesture?: unknown): void {
    const state = states.changeSettings(this.#state, changes);
    // The choice among an author's read-only points is no edit.
    if (states.replacesPoints(changes, this.settings) && !state.settings.readonly)
      this.#history.record(this.#state, gesture);
    this.#enter(state, gesture !== undefined);
  }

  /** A zoom that is not `chosen` follows an edit, and is undone with it. */
  zoomTo(extent: Extent, chosen = true): void {
    this.#enter(states.zoomTo(this.#state, extent, chosen ? ++this.#looks : undefined), this.#gesturing);
  }

  /** Edits with the same `gesture` are undone as one. */
  edit(points: readonly Point[], announcement: string, gesture?: unknown): void {
    const before = this.#state;
    this.#history.record(before, gesture);
    this.#enter(states.editPoints(before, points), gesture !== undefined);
    this.editedFrom = before.points;
    this.announce(announcement);
  }

  /** Ends any gesture. From here on only the newest fit is wanted. */
  settle(): void {
    this.#history.endGesture();
    if (this.#gesturing) this.#enter(this.#state, false);
  }

  /** Gives up the model, which has proved to be of no use. */
  fail(error: unknown): void {
    this.#finish({ error, settings: this.settings, points: this.points });
  }

  /** Fits again after a failure that may pass, such as a lost worker. */
  retry(): void {
    if (this.failure && !this.busy) this.#refit(false);
  }

  /** Makes room for a class that has no points yet. */
  offerClass(label: Label): void {
    this.#enter(states.keepClasses(this.#state, [...this.classes, label]), false);
  }

  undo(): void {
    this.#restore(this.#history.undo(this.#state), "Undone.");
  }

  redo(): void {
    this.#restore(this.#history.redo(this.#state), "Redone.");
  }

  /** Takes back every edit of the points, and the zoom. */
  reset(): void {
    if (this.#state.unedited) this.#history.record(this.#state);
    const { unedited, look } = this.#state;
    this.#restore(unedited && { ...unedited, look }, "The points are back as they began.");
  }

  hover(index: number | undefined): void {
    if (index === this.hovered) return;
    this.hovered = index;
    this.refresh();
  }

  select(index: number | undefined): void {
    this.selected = index;
    this.hovered = undefined;
    this.refresh();
  }

  announce(text: string): void {
    this.#listener?.announced(text);
  }

  refresh(): void {
    clearTimeout(this.#grace);
    this.#grace = undefined;
    this.#listener?.changed();
  }

  #restore(earlier: states.State | undefined, announcement: string): void {
    if (!earlier) return;
    this.#enter(states.restoreData(this.#state, states.withLaterZoom(earlier, this.#state)), false);
    this.announce(announcement);
  }

  #enter(next: states.State, streaming: boolean): void {
    const before = this.#state;
    // Until the figure starts, its attributes are still arriving, in any order.
    const work = this.#listener ? this.#work.follow(before, next) : {};
    const state = Object.keys(work).length > 0 ? states.changeSettings(next, work) : next;
    this.#state = state;
    // Undo must not lead out of homework's problem.
    if (state.settings.homework) this.#history = new History();
    this.#gesturing = streaming;
    if (state.points !== before.points) this.editedFrom = undefined;
    if (state.points.length !== before.points.length) this.selected = this.hovered = undefined;
    const same = state.points === before.points && problemOf(state) === problemOf(before);
    // The model of homework that has been left must not be on show until the next arrives.
    if (!same && before.settings.homework && !state.settings.homework) this.fit = undefined;
    if (same && (streaming || !(this.#warm || this.#scheduler.behind))) this.refresh();
    else this.#refit(streaming);
  }

  #refit(streaming: boolean): void {
    if (!this.#listener) return;
    const { settings, points } = this.#state;
    const failed = (error: unknown) => ({ error, settings, points });
    this.#warm = streaming;
    const previous = () => (streaming ? this.fit : undefined);
    this.#scheduler.submit((signal) => train(settings, points, previous(), signal).catch(failed), streaming);
    if (streaming) this.#listener.moved?.();
    else this.#grace ??= setTimeout(() => this.refresh(), GRACE_MS);
  }

  #finish(outcome: Fit | Failure): void {
    this.fit = "model" in outcome ? outcome : undefined;
    this.failure = "error" in outcome ? outcome : undefined;
    this.refresh();
  }
}
