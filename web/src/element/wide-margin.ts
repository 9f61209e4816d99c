import { html, LitElement } from "lit";
import { type Model, SvmError } from "widemargin";
import { guardSliders } from "../charts/touch.ts";
import { CanvasSurface } from "../drawing/canvas.ts";
import { Figure } from "../figure/figure.ts";
import { describeFit } from "../fit/describe.ts";
import { checkPoints } from "../geometry/points.ts";
import { highlightLayer } from "../layers/highlight.ts";
import { pngOf, svgText } from "../print/files.ts";
import { pictureOf, plotSvg } from "../print/picture.ts";
import { Printing, printStyles } from "../print/printing.ts";
import { type Attributes, fromAttributes, settingOf, toAttributes } from "../settings/attributes.ts";
import { parsePoints } from "../settings/points.ts";
import type { Settings } from "../settings/table.ts";
import { isPackaged } from "../site/gradebook.ts";
import { baseStyles } from "../theme/base-styles.ts";
import { colorNames, isLight, readPalette } from "../theme/theme.ts";
import { figureStyles } from "../ui/figure-styles.ts";
import { Layout } from "../ui/layout.ts";
import { densityOf, frameOf, paint, reframe } from "../ui/paint.ts";
import { PlotPointer } from "../ui/pointer.ts";
import { viewStyles } from "../views/index.ts";
import { type Showing, Stage } from "../views/stage.ts";
import { Announcer } from "./announcer.ts";
import { changedAttributes, configure } from "./configure.ts";
import { KeptWork } from "./kept-work.ts";
import type { FigurePoint } from "./types.ts";

/** These keep reveal.js from taking a drag for a swipe, and Jupyter from taking the keys. */
const HOST_OPT_OUTS = ["data-prevent-swipe", "data-lm-suppress-shortcuts"];

/** About a frame, and unlike one it also passes in a hidden tab. */
const POLL_MS = 16;

/** Joins a `Figure` to the DOM. Its public face is documented in `WideMarginElement`. */
export class WideMargin extends LitElement {
  static override styles = [baseStyles, figureStyles, viewStyles, printStyles];

  static override get observedAttributes(): string[] {
    // biome-ignore lint/complexity/noThisInStatic: Lit prepares the class that it is asked about.
    return [...(super.observedAttributes ?? []), ...settingOf.keys()];
  }

  readonly figure = new Figure();
  /** There is none in a preview, or where a gradebook keeps the work. */
  keptWork = isPackaged() ? undefined : new KeptWork();
  readonly #stage = new Stage(this.figure);
  readonly #pointer = new PlotPointer(this.figure, () => this.#part<HTMLCanvasElement>(".plot > canvas"));
  readonly #layout = new Layout(this.#pointer, () => this.#showing);
  readonly #announcer = new Announcer((message) => {
    this.#part(".live").textContent = message;
  });
  readonly #resizes = new ResizeObserver(() => this.requestUpdate());
  readonly #redraw = () => this.requestUpdate();
  readonly #settle = () => this.figure.settle();
  #showing: Showing = { layers: [] };
  /** What listeners have last been told. */
  #told: { settings?: Settings; outcome?: unknown; check?: string } = {};

  constructor() {
    super();
    const { figure } = this;
    const onPaper = (width: number) =>
      plotSvg(
        figure,
        this.#showing,
        frameOf(figure, width, (width * figure.frame.height) / figure.frame.width),
      );
    this.addController(new Printing(this.#pointer.canvas, onPaper));
  }

  get points(): FigurePoint[] {
    return this.figure.points.map((point) => ({ ...point }));
  }

  set points(points: readonly FigurePoint[] | string | null | undefined) {
    if (points === null || points === undefined) {
      this.figure.provide({ points: undefined });
      return;
    }
    try {
      this.figure.provide({ points: typeof points === "string" ? parsePoints(points) : checkPoints(points) });
    } catch (cause) {
      throw cause instanceof RangeError ? new RangeError(`Cannot set the points: ${cause.message}.`) : cause;
    }
  }

  get model(): Model | undefined {
    return this.figure.fit?.model;
  }

  get settings(): Settings {
    return this.figure.settings;
  }

  get state(): Attributes {
    return toAttributes(this.settings);
  }

  configure(attributes: Readonly<Record<string, string | null>>): string[] {
    return configure(this.figure, attributes);
  }

  load(attributes: Attributes): string[] {
    const reading = fromAttributes(attributes);
    this.figure.load(reading);
    return [...reading.notices];
  }

  async settled(): Promise<void> {
    const { figure } = this;
    const isWorking = () => this.isUpdatePending || [figure, ...figure.backgrounds].some(({ busy }) => busy);
    while (this.isConnected && isWorking()) await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }

  toSvg(): string {
    return svgText(pictureOf(this.figure, this.#showing, this.shadowRoot ?? this));
  }

  async toPng(dpi = 300): Promise<Blob> {
    await this.settled();
    return pngOf(this.toSvg(), dpi);
  }

  toCanvas(): HTMLCanvasElement {
    const canvas = document.createElement("canvas");
    const { width, height } = this.figure.frame;
    paint(new CanvasSurface(canvas, width, height, 2), this.figure, this.#showing.layers);
    return canvas;
  }

  override attributeChangedCallback(attribute: string): void {
    this.configure(changedAttributes(this, attribute));
  }

  override connectedCallback(): void {
    super.connectedCallback();
    // Hosts listen on the document, where this element is all that they see of an event's path.
    for (const attribute of HOST_OPT_OUTS) this.setAttribute(attribute, "true");
    this.#resizes.observe(this);
    // Zooming and a slide's scaling change the pixel density, but not the size.
    addEventListener("resize", this.#redraw);
    this.#adoptEarlyPoints();
    this.figure.start({
      changed: this.#redraw,
      moved: () => requestAnimationFrame(this.#redraw),
      announced: (text) => this.#announcer.action(text),
    });
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#resizes.disconnect();
    removeEventListener("resize", this.#redraw);
    this.figure.stop();
    this.#stage.close();
    this.#announcer.stop();
    if (this.hasUpdated) this.#pointer.canvas().width = 0;
  }

  protected override shouldUpdate(): boolean {
    return this.isConnected;
  }

  /** A model that fits its points can still overflow elsewhere on the plot. */
  protected override performUpdate(): void {
    try {
      super.performUpdate();
    } catch (error) {
      if (!(error instanceof SvmError && this.figure.fit)) throw error;
      this.figure.fail(error);
    }
  }

  protected override willUpdate(): void {
    this.keptWork?.follow(this.figure);
    const { width, height } = this.figure.frame;
    reframe(this.figure, width, height);
    this.#showing = this.#stage.show();
    this.#pointer.follow(this.#showing);
  }

  protected override render() {
    const { theme } = this.settings;
    const dark = theme === "auto" ? isLight(getComputedStyle(this).color) : theme === "dark";
    return html`<div class="sensors" @transitionend=${this.#redraw}>${colorNames.map(() => html`<i></i>`)}</div>
      <div class="strut"></div>
      <div class="figure ${dark ? "dark" : ""}" @keydown=${this.#onKey} @keypress=${this.#onKey}
        @pointerup=${this.#settle} @pointercancel=${this.#settle} @keyup=${this.#settle} @focusout=${this.#settle}>
        ${this.#layout.render()}
        <div class="live visually-hidden" role="status"></div>
      </div>`;
  }

  protected override firstUpdated(): void {
    guardSliders(this.renderRoot, this.#redraw);
  }

  protected override updated(): void {
    const { figure } = this;
    const canvas = this.#pointer.canvas();
    const { clientWidth: width, clientHeight: height } = canvas;
    if (width > 0 && height > 0) {
      const { frame, palette } = figure;
      figure.palette = readPalette(this.#part(".figure"));
      reframe(figure, width, height);
      // What was just rendered was placed and coloured by the old ones.
      if (frame !== figure.frame || JSON.stringify(palette) !== JSON.stringify(figure.palette)) {
        queueMicrotask(this.#redraw);
        return;
      }
      paint(new CanvasSurface(canvas, width, height, densityOf(canvas)), figure, [
        ...this.#showing.layers,
        highlightLayer,
      ]);
    }
    // In a height that the page gives, a part may have to scroll, and the keyboard must be able to reach it.
    for (const part of this.renderRoot.querySelectorAll(".body, .side")) {
      if (part.scrollHeight > part.clientHeight + 1) part.setAttribute("tabindex", "0");
      else part.removeAttribute("tabindex");
    }
    this.#tell();
  }

  #part<Part extends HTMLElement>(selector: string): Part {
    return this.renderRoot.querySelector(selector) as Part;
  }

  /** Points that were set before the element was defined hide its accessor. */
  #adoptEarlyPoints(): void {
    const early = Object.getOwnPropertyDescriptor(this, "points");
    if (!early) return;
    Reflect.deleteProperty(this, "points");
    try {
      this.points = early.value;
    } catch (error) {
      this.figure.notices.set("points", (error as Error).message);
    }
  }

  #tell(): void {
    const { settings, fit, failure } = this.figure;
    const before = this.#told;
    const outcome = fit ?? failure;
    const { check } = this.#showing;
    this.#told = { settings, outcome, check: check ? JSON.stringify(check) : before.check };
    const fire = (type: string, detail?: unknown) =>
      this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
    if (before.settings && before.settings !== settings) fire("settingschange");
    if (check && (this.#told.check !== before.check || outcome !== before.outcome)) fire("check", check);
    if (outcome === before.outcome) return;
    if (before.outcome) {
      const { disclosed, obstacle } = this.#showing;
      this.#announcer.result(
        disclosed ? describeFit(disclosed) : String((failure && obstacle?.reason) ?? ""),
      );
    }
    if (fit) fire("fit", { model: fit.model });
    if (failure) fire("fiterror", { error: failure.error });
  }

  /** Keys pressed in the figure are the figure's, and must not also turn a slide. */
  #onKey(event: KeyboardEvent): void {
    const { figure } = this;
    const key = event.key.toLowerCase();
    const target = event.target as HTMLInputElement;
    const typing = target.matches('input[type="text"], textarea');
    if (event.ctrlKey || event.metaKey) {
      if (typing || (key !== "z" && key !== "y")) return;
      event.preventDefault();
      if (key === "y" || event.shiftKey) figure.redo();
      else figure.undo();
    } else if (key === "escape") {
      // A field that waits for Enter has its present value as its default.
      const typed = typing && target.hasAttribute("value") && target.value !== target.defaultValue;
      if (!typed && figure.highlight === undefined && !this.#pointer.carried) return;
      event.preventDefault();
      if (typed) target.value = target.defaultValue;
      if (target.closest(".inspector")) this.#pointer.canvas().focus({ preventScroll: true });
      this.#pointer.carry(undefined);
      figure.select(undefined);
    }
    if (key !== "tab") event.stopPropagation();
  }
}

if (!customElements.get("wide-margin")) customElements.define("wide-margin", WideMargin);
