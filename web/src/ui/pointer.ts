import { TOUCH_SLOP } from "../charts/touch.ts";
import { addPoint, movePoint, relabelPoint } from "../figure/edits.ts";
import type { Figure } from "../figure/figure.ts";
import { ZOOM_STEP, zoom } from "../figure/zoom.ts";
import type { Frame } from "../geometry/frame.ts";
import { clamp, type Pixel, type Position, towards } from "../geometry/plane.ts";
import type { Label } from "../geometry/points.ts";
import { CROWD } from "../layers/points.ts";
import { pointName } from "../text/format.ts";
import type { Click } from "../views/shared/view.ts";
import type { Showing } from "../views/stage.ts";

/** How near a press must be to take a point, and how far it must travel to be a drag, in pixels. */
const REACH = { mouse: 13, touch: 22 };
const SLOP = { mouse: 3, touch: TOUCH_SLOP };
/** Points keep a finger from scrolling on at most this share of the plot, and a crowd of them on none of it. */
const GRIP_SHARE = 0.3;

/** Something that can be put somewhere else. */
export interface Movable {
  readonly name: string;
  move(to: Position, gesture?: unknown): void;
}

interface Press {
  readonly pointerId: number;
  readonly start: Pixel;
  /** The axes as they were, for a pan. */
  readonly frame: Frame;
  /** What is held, and where it was. */
  held?: Movable & {
    readonly from: Pixel;
    /** A loose hold gives way to a swipe up or down. */
    readonly loose?: boolean;
    tap(): void;
  };
  moved?: boolean;
}

/** Mouse, pen and touch on the plot. */
export class PlotPointer {
  /** The class of new points. */
  brush?: Label;
  /** What the next click puts down, for those who cannot drag. */
  carried?: Movable;
  /** The open view's use for a click on an empty place. */
  onEmpty?: Click;
  /** The point whose editor was last shown, and where. */
  editor?: { readonly index: number; readonly at: Pixel };
  #press?: Press;
  /** The axes and the two fingers, as a pinch began. */
  #pinch?: { readonly frame: Frame; readonly fingers: readonly Pixel[] };

  constructor(
    readonly figure: Figure,
    readonly canvas: () => HTMLCanvasElement,
  ) {}

  get dragging(): boolean {
    return !!this.#press?.moved;
  }

  /** The brush, for as long as it is one of the figure's classes. */
  get label(): Label {
    const { classes } = this.figure;
    return classes.find((label) => label === this.brush) ?? classes[Math.min(1, classes.length - 1)];
  }

  /** Keeps up with what is on show, and drops anything carried that is no longer there. */
  follow({ click, handles = [] }: Showing): void {
    this.onEmpty = click;
    const { selected, points } = this.figure;
    const names = [
      ...handles.map(({ label }) => label),
      selected === undefined ? "" : pointName(points[selected], selected),
    ];
    if (this.carried && !names.includes(this.carried.name)) this.carried = undefined;
  }

  /** For a button that goes when it is pressed, and would take the focus with it. */
  leaving(action: () => void): () => void {
    return () => {
      this.canvas().focus({ preventScroll: true });
      action();
    };
  }

  carry(movable: Movable | undefined): void {
    this.carried = movable;
    if (movable) this.figure.announce(`Click where ${movable.name} should go, or use the arrow keys.`);
    this.figure.refresh();
  }

  pressPlot(event: PointerEvent): void {
    if (!event.isPrimary) return;
    const touch = event.pointerType === "touch";
    const index = this.carried ? undefined : this.#pointAt(event, touch);
    if (index === undefined) return void this.#begin(event);
    const { figure } = this;
    this.#begin(event, {
      name: "the point",
      from: figure.frame.toPixels(figure.points[index]),
      loose: touch && !this.#grips(event, index),
      move: (to, gesture) => !figure.settings.readonly && movePoint(figure, index, to, gesture),
      tap: () => {
        if (event.shiftKey && !figure.settings.readonly) relabelPoint(figure, index);
        else this.#pick(figure.selected === index ? undefined : index);
      },
    });
    figure.hover(index);
  }

  pressHandle(event: PointerEvent, at: Position, handle: Movable): void {
    const tap = () => this.carry(this.carried?.name === handle.name ? undefined : handle);
    this.#begin(event, { ...handle, from: this.figure.frame.toPixels(at), tap });
  }

  move(event: PointerEvent): void {
    const press = this.#press;
    if (!press)
      return void this.figure.hover(event.target === this.canvas() ? this.#pointAt(event, false) : undefined);
    if (event.pointerId !== press.pointerId) return;
    const [dx, dy] = this.#pixelOf(event).map((pixel, axis) => pixel - press.start[axis]);
    if (!press.moved && press.held?.loose && Math.abs(dy) > Math.max(Math.abs(dx), SLOP.touch)) {
      press.held = undefined;
    }
    press.moved ||= Math.hypot(dx, dy) > SLOP[event.pointerType === "touch" ? "touch" : "mouse"];
    if (!press.moved) return;
    const { figure } = this;
    if (press.held)
      press.held.move(figure.frame.place(press.held.from[0] + dx, press.held.from[1] + dy), press);
    // One finger scrolls the page, so it takes two to pan.
    else if (event.pointerType === "mouse") zoom(figure, press.frame, 1, press.start, this.#pixelOf(event));
  }

  release(event: PointerEvent): void {
    const press = this.#press;
    if (event.pointerId !== press?.pointerId) return;
    this.#press = undefined;
    if (event.type === "pointerup" && !press.moved) {
      if (press.held) press.held.tap();
      else this.#clickEmpty(this.figure.frame.place(...press.start));
    }
    this.figure.refresh();
    if (event.pointerType === "touch") this.figure.hover(undefined);
  }

  leave(): void {
    if (!this.#press) this.figure.hover(undefined);
  }

  /** A finger on a point drags it, and two fingers zoom and pan. Otherwise the page scrolls. */
  readonly touch = {
    passive: false,
    handleEvent: (event: TouchEvent) => {
      const fingers = Array.from(event.targetTouches, (touch) => this.#pixelOf(touch));
      const starts = event.type === "touchstart";
      if (starts) this.#pinch = fingers.length === 2 ? { frame: this.figure.frame, fingers } : undefined;
      if (this.#pinch && fingers.length === 2)
        this.#followPinch(this.#pinch.frame, this.#pinch.fingers, fingers);
      else if (!(starts && this.#press?.held && !this.#press.held.loose)) return;
      if (event.cancelable) event.preventDefault();
    },
  };

  /** A trackpad's pinch arrives as the wheel with Ctrl. The wheel alone scrolls the page. */
  readonly wheel = {
    passive: false,
    handleEvent: (event: WheelEvent) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      zoom(
        this.figure,
        this.figure.frame,
        ZOOM_STEP ** clamp(-event.deltaY / 40, -1, 1),
        this.#pixelOf(event),
      );
    },
  };

  /** The editor may open below the foot of the screen. */
  #pick(index: number | undefined): void {
    this.figure.select(index);
    const plot = this.canvas().parentElement;
    requestAnimationFrame(() => plot?.querySelector(".inspector")?.scrollIntoView({ block: "nearest" }));
  }

  #followPinch(frame: Frame, before: readonly Pixel[], now: readonly Pixel[]): void {
    this.#press = undefined;
    const apart = ([a, b]: readonly Pixel[]) => Math.hypot(...towards(a, b));
    const middle = ([a, b]: readonly Pixel[]): Pixel => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
    if (now !== before) zoom(this.figure, frame, apart(now) / apart(before), middle(before), middle(now));
  }

  #grips(event: PointerEvent, index: number): boolean {
    const { points, frame, selected, settings } = this.figure;
    if (settings.readonly) return false;
    if (points.length >= CROWD) return index === selected;
    const area = Math.PI * this.#squareDistance(this.#pixelOf(event), points[index]);
    return index === selected || area * points.length <= GRIP_SHARE * frame.width * frame.height;
  }

  #squareDistance([left, top]: Pixel, { x, y }: Position): number {
    const { frame } = this.figure;
    return (frame.left(x) - left) ** 2 + (frame.top(y) - top) ** 2;
  }

  #begin(event: PointerEvent, held?: Press["held"]): void {
    if (event.button !== 0 || !event.isPrimary) return;
    this.#press = { pointerId: event.pointerId, start: this.#pixelOf(event), frame: this.figure.frame, held };
    if (event.isTrusted) this.canvas().setPointerCapture(event.pointerId);
  }

  #clickEmpty(at: Position): void {
    const { figure, carried } = this;
    if (carried) {
      carried.move(at);
      this.carry(undefined);
    } else if (this.onEmpty) this.onEmpty.act(at);
    else if (figure.settings.readonly || figure.selected !== undefined) figure.select(undefined);
    else addPoint(figure, at, this.label);
  }

  /** By fractions of the bounding box, which stay true when CSS scales the figure. */
  #pixelOf({ clientX, clientY }: MouseEvent | Touch): Pixel {
    const box = this.canvas().getBoundingClientRect();
    const { width, height } = this.figure.frame;
    return [((clientX - box.left) / box.width) * width, ((clientY - box.top) / box.height) * height];
  }

  #pointAt(event: PointerEvent, touch: boolean): number | undefined {
    const { points, selected } = this.figure;
    const pixel = this.#pixelOf(event);
    let nearest: number | undefined;
    let least = REACH[touch ? "touch" : "mouse"] ** 2;
    // A finger cannot hit one point of a crowd twice, so the selected one comes first.
    if (touch && selected !== undefined && this.#squareDistance(pixel, points[selected]) <= least / 2)
      return selected;
    for (const [index, point] of points.entries()) {
      const distance = this.#squareDistance(pixel, point);
      if (distance <= least) [nearest, least] = [index, distance];
    }
    return nearest;
  }
}
