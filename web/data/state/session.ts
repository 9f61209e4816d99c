import { formatCount, formatFixed } from "../../src/text/format.ts";
import { suggestChoices } from "../common/choices.ts";
import { defaultSettings } from "../common/recipe.ts";
import { isPasted, pasted, percent, whole } from "../common/text.ts";
import type {
  Cell,
  Choices,
  Grid,
  Layout,
  NamedBlob,
  Outcome,
  Overview,
  Problem,
  Selection,
  Settings,
  Table,
} from "../common/types.ts";
import type { Tuned, Update } from "../worker/tune.ts";
import { Background } from "./background.ts";
import { Exporter } from "./exporter.ts";
import { Predictor } from "./predictor.ts";
import { Slicer } from "./slicer.ts";
import { Store } from "./store.ts";

/** Files on their way in. `credit` marks a sample. */
export interface Opening {
  readonly files: readonly NamedBlob[];
  readonly layout: Layout;
  readonly credit?: string;
  /** The table that this is another reading of. */
  readonly replaces?: Table;
}

/** One press of the button, as far as it has got. */
export interface Run {
  readonly selection: Selection;
  readonly settings: Settings;
  readonly phase: NonNullable<Update["phase"]>;
  readonly fraction: number;
  readonly grid?: Grid;
  readonly cells: readonly Cell[];
  readonly best?: Cell;
}

export interface Result extends Run, Tuned {
  readonly seconds: number;
}

export function headline({ report, sizes }: Tuned): string {
  const rows = formatCount(sizes.test, "held-out row");
  return report.task === "classification"
    ? `${percent(report.model.accuracy)} right on ${rows}.`
    : `R² is ${formatFixed(report.model.r2, 3)} on ${rows}.`;
}

const haveSameColumns = (a: Table, b: Table) =>
  a.width === b.width && a.columns.every(({ name }, index) => name === b.columns[index]?.name);

/** The page's state. Nothing is replaced until its successor is whole. */
export class Session extends Store<Session> {
  opening?: Opening;
  refused?: Opening & { readonly problem: Problem };
  selection?: Selection;
  /** The other tables that were opened, each with its choices, the latest first. */
  earlier: readonly Selection[] = [];
  /** Undefined while the selection is being read. */
  overview?: Outcome<Overview>;
  /** The latest that has arrived for this table. It holds its successor's place on the page. */
  lastOverview?: Outcome<Overview>;
  /** Part of a name, to find columns of a wide table by. */
  sought = "";
  settings = defaultSettings;
  run?: Run;
  tuneProblem?: Problem;
  result?: Result;
  readonly slicer = new Slicer(this.host);
  readonly predictor = new Predictor(this.host);
  readonly exporter = new Exporter(this.host);

  readonly #opener = new Background();
  readonly #trainer = new Background();
  #checked: Promise<unknown> = Promise.resolve();
  #selections = 0;
  /** The last result for each table. */
  readonly #results = new Map<Table, Result>();

  async open(opening: Opening): Promise<void> {
    this.set({ opening, refused: undefined });
    const { value, problem } = await this.#opener.run("open", opening);
    this.set({ opening: undefined, refused: problem && { ...opening, problem } });
    if (!value) return;
    if (value.model) return this.predictor.adopt(value);
    const table = { ...value.table, credit: opening.credit };
    if (!this.#mayLeaveSearch(table)) return;
    const { selection } = this;
    const isRereading =
      selection && selection.table === opening.replaces && selection.table.sheet === table.sheet;
    const fits =
      selection &&
      (isRereading ? selection.table.width === table.width : haveSameColumns(selection.table, table));
    // A table whose choices no longer fit, or that has a model, stays within reach.
    if (selection && !(isRereading && fits && !this.#results.has(selection.table)))
      this.earlier = [selection, ...this.earlier];
    this.#select(table, fits ? selection.edits : {});
    this.host.announce(`Opened ${table.name}, with ${whole(table.rows)} rows.`);
  }

  /** Opens pasted text under a name of its own. */
  paste(text: string): Promise<void> {
    const count = [this.selection, ...this.earlier].filter((other) => other && isPasted(other.table)).length;
    return this.open({ files: [pasted(text, count)], layout: {} });
  }

  /** Reads the present table again, written another way. */
  reopen(layout: Layout): void {
    if (!this.selection) return;
    const { table } = this.selection;
    this.open({
      files: [{ name: table.name, blob: table.blob }],
      layout,
      credit: table.credit,
      replaces: table,
    });
  }

  /** Returns to an earlier table, with its choices and its model. */
  goBack(to: Selection): void {
    const result = this.#results.get(to.table);
    const replacesModel = result && result !== this.result;
    if (!this.selection || !this.#mayLeaveSearch(to.table)) return;
    if (replacesModel && !this.predictor.mayDiscardRefit(`go back to ${to.table.name}`)) return;
    this.earlier = [this.selection, ...this.earlier.filter((other) => other !== to)];
    this.#select(to.table, to.edits);
    if (replacesModel) this.#show(result);
  }

  /** Downloads one of the files of the model in use. A refit on all rows stands for the tested model too. */
  save(file: NamedBlob): void {
    for (const card of [this.predictor.card, this.result?.card]) if (card) this.predictor.saved.add(card);
    this.host.download(file);
  }

  /** Whether leaving would lose a search, a model that was not saved, or a table or choices that no saved model records. */
  get hasUnsavedWork(): boolean {
    const isUnsaved = ({ table, edits }: Selection) => {
      const result = this.#results.get(table);
      if (!result) return !table.credit || Object.keys(edits).length > 0;
      return !this.predictor.saved.has(result.card) || result.selection.edits !== edits || isPasted(table);
    };
    const { card, loaded } = this.predictor;
    return (
      Boolean(this.run || (card && !loaded && !this.predictor.saved.has(card))) ||
      [...this.earlier, ...(this.selection ? [this.selection] : [])].some(isUnsaved)
    );
  }

  /** Whether a result is for the table and the choices that are on show. */
  isCurrent({ selection, settings }: Result): boolean {
    const [now, then] = [
      [this.selection?.choices, this.settings],
      [selection.choices, settings],
    ].map((chosen) => JSON.stringify(chosen));
    return now === then && this.selection?.table === selection.table;
  }

  stopOpening(): void {
    this.#opener.stop();
    this.set({ opening: undefined, refused: undefined });
  }

  choose(changes: Partial<Choices>): void {
    if (this.selection) this.#select(this.selection.table, { ...this.selection.edits, ...changes });
  }

  seek(sought: string): void {
    this.set({ sought });
  }

  configure(changes: Partial<Settings>): void {
    this.set({ settings: { ...this.settings, ...changes } });
  }

  async tune(): Promise<void> {
    const { selection, settings, run: running } = this;
    if (!selection || running || !this.predictor.mayDiscardRefit("tune a new one")) return;
    const started = performance.now();
    let run: Run = { selection, settings, phase: "read", fraction: 0, cells: [] };
    this.set({ run, tuneProblem: undefined });
    this.host.announce("Tuning.");
    await this.#checked;
    if (this.run !== run) return;
    if (this.overview?.problem) {
      this.set({ run: undefined });
      return this.host.announce("Tuning did not start.");
    }

    const { value, problem } = await this.#trainer.run(
      "tune",
      { selection, settings },
      ({ cell, ...update }) => {
        // A search that starts again reports every cell again.
        const isAfresh = update.phase === "read" || (update.grid?.classWeight && !run.grid?.classWeight);
        const cells = isAfresh ? [] : run.cells;
        run = { ...run, ...update, cells: cell ? [...cells, cell] : cells };
        this.set({ run });
      },
    );
    this.set({ run: undefined, tuneProblem: problem });
    if (!value) return this.host.announce("Tuning failed.");
    this.#show({ ...run, ...value, seconds: (performance.now() - started) / 1000 });
    this.host.announce(`Tuned. ${headline(value)}`);
  }

  cancel(): void {
    // A reading that the run was waiting for goes on, since its overview is still wanted.
    if (this.overview) this.#trainer.stop();
    this.set({ run: undefined });
    this.host.announce("Tuning was cancelled.");
  }

  #mayLeaveSearch({ name }: Table): boolean {
    return !this.run || this.host.confirm(`Stop the search that is running, and open ${name}?`);
  }

  #show(result: Result): void {
    this.#results.set(result.selection.table, result);
    this.set({ result });
    this.slicer.show(result);
    this.predictor.use(result.card);
  }

  #select(table: Table, edits: Partial<Choices>): void {
    const selection = { id: ++this.#selections, table, choices: suggestChoices(table, edits), edits };
    const lastOverview = table === this.selection?.table ? this.lastOverview : undefined;
    this.set({ selection, overview: undefined, lastOverview, run: undefined, tuneProblem: undefined });
    this.#checked = this.#trainer
      .run("overview", selection)
      .then((overview) => this.set({ overview, lastOverview: overview }));
  }
}
