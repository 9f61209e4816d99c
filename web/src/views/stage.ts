import type { Figure } from "../figure/figure.ts";
import type { Fit } from "../fit/fit.ts";
import { pointsLayer } from "../layers/points.ts";
import { streetLayers } from "../layers/street.ts";
import type { Layer } from "../plot/scene.ts";
import type { Settings } from "../settings/table.ts";
import { offeredViews, type ViewName } from "../settings/views.ts";
import { explainFailure } from "./failure.ts";
import { views } from "./index.ts";
import type { Check, Click, Content, Handle, Obstacle, View } from "./shared/view.ts";

/** What there is to show at one moment. */
export interface Showing {
  readonly layers: readonly Layer[];
  readonly handles?: readonly Handle[];
  readonly click?: Click;
  /** In place of the caption, formula and panel. */
  readonly obstacle?: Obstacle;
  readonly caption?: Content;
  readonly formula?: Content;
  readonly panel?: Content;
  /** The fit, if it is of the present points and the view does not keep it secret. */
  readonly disclosed?: Fit;
  readonly check?: Check;
}

export function openViewName({ settings }: Figure): ViewName {
  const offered = offeredViews(settings);
  const { view, homework } = settings;
  return view && (!homework || offered.includes(view)) ? view : (offered[0] ?? "street");
}

/** Homework keeps its fields even when it is bare. */
export const hasSide = ({ bare, homework }: Settings) => !bare || homework;

/** Keeps the chosen view open, and asks it what to show. */
export class Stage {
  #open?: { readonly name: ViewName; readonly view: View; readonly loads: number; told?: Fit };

  constructor(readonly figure: Figure) {}

  /** In homework, nothing gives the solution away or offers another problem. */
  show(): Showing {
    const showing = this.#compose();
    const { fit, settings } = this.figure;
    const { obstacle, layers } = showing;
    if (!settings.homework) return showing;
    if (!obstacle) return { ...showing, disclosed: undefined };
    return { layers: fit ? [pointsLayer] : layers, obstacle: { ...obstacle, offers: [] } };
  }

  #compose(): Showing {
    const { fit, failure, points, settings, loads } = this.figure;
    const name = openViewName(this.figure);
    if (this.#open?.name !== name || this.#open.loads !== loads) this.close();
    this.#open ??= { name, loads, view: views[name].open(this.figure) };
    if (failure) return explainFailure(failure, this.figure);
    if (!fit) return { layers: [pointsLayer] };

    const { view } = this.#open;
    const disclosed = fit.points.length === points.length ? fit : undefined;
    const obstacle = view.obstacle?.(fit);
    if (obstacle) return { layers: streetLayers(fit), obstacle, disclosed };
    if (this.#open.told !== fit) view.update?.(fit);
    this.#open.told = fit;
    return {
      layers: view.layers?.(fit) ?? streetLayers(fit),
      handles: view.handles?.(fit),
      click: view.click,
      disclosed: view.concealed?.() ? undefined : disclosed,
      check: this.figure.busy ? undefined : view.check?.(fit),
      ...(!settings.bare && { caption: view.caption(fit), formula: view.formula?.(fit) }),
      panel: hasSide(settings) ? view.panel?.(fit) : undefined,
    };
  }

  close(): void {
    this.#open?.view.close?.();
    this.#open = undefined;
  }
}
