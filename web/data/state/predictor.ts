import { formatCount } from "../../src/text/format.ts";
import type { ModelCard, NamedBlob, Outcome, Problem } from "../common/types.ts";
import type { Jobs } from "../worker/main.ts";
import type { Predictions, PredictRequest } from "../worker/predict.ts";
import type { Reasons } from "../worker/reasons.ts";
import { Background } from "./background.ts";
import { Store } from "./store.ts";

type Request = Omit<PredictRequest, "card">;

const NO_MODEL =
  "This is not a saved model. Choose a file that this page or the library saved, or LIBSVM's files.";

/** The state of the model in use, tuned here or loaded, and of its predictions for a second file. */
export class Predictor extends Store<Predictor> {
  card?: ModelCard;
  /** Whether that model came from a file. */
  loaded = false;
  loadProblem?: Problem;
  working?: { readonly name: string; readonly fraction?: number };
  refused?: Request & { readonly problem: Problem };
  predictions?: Predictions & { readonly request: Request };
  /** Of one of those rows. The last ones hold their place on the page while the next are worked out. */
  reasons?: Outcome<Reasons>;
  explaining?: number;

  refitProblem?: Problem;
  refitting?: { readonly fraction?: number };

  /** The models that were downloaded. */
  readonly saved = new WeakSet<ModelCard>();
  #refit?: ModelCard;
  #requests = 0;
  readonly #fitter = new Background();
  readonly #loader = new Background();
  readonly #worker = new Background();

  use(card: ModelCard, loaded = false): void {
    this.stop();
    this.stopRefitting();
    this.set({ card, loaded, loadProblem: undefined, predictions: undefined });
  }

  /** Whether no refit would be lost that the user wants to keep. `purpose` ends the question. */
  mayDiscardRefit(purpose: string): boolean {
    const isUnsaved =
      this.refitting || (this.#refit && this.card === this.#refit && !this.saved.has(this.#refit));
    const question = `The model that is fitted on all rows is not saved. Discard it, and ${purpose}?`;
    return !isUnsaved || this.host.confirm(question);
  }

  /** Uses another model, if it may. */
  replace(card: ModelCard, loaded = false): boolean {
    if (!this.mayDiscardRefit(`use ${card.name}`)) return false;
    this.use(card, loaded);
    return true;
  }

  /** Takes a model that came from a file, and predicts any other file that came with it. */
  adopt({ model, file }: { model?: ModelCard; file?: NamedBlob }): void {
    if (model && !this.replace(model, true)) return;
    if (model) this.host.announce(`Loaded the model ${model.name}.`);
    if (file) this.predict({ file, layout: {}, repairs: {} });
  }

  /** Takes a saved model, a file to predict, or both. */
  async take(files: readonly NamedBlob[], expected?: "model"): Promise<void> {
    const { value, problem } = await this.#loader.run("sortFiles", files);
    if (value && (value.model || !expected)) this.adopt(value);
    else this.set({ loadProblem: problem ?? { message: NO_MODEL } });
  }

  async predict(given: Request): Promise<void> {
    const { card } = this;
    if (!card) return;
    const request = { ...given, id: ++this.#requests };
    const { name } = request.file;
    this.set({ working: { name }, explaining: undefined, refused: undefined, loadProblem: undefined });
    const { value, problem } = await this.#worker.run("predict", { ...request, card }, ({ fraction }) =>
      this.set({ working: { name, fraction } }),
    );
    this.set({ working: undefined, refused: problem && { ...request, problem } });
    if (!value) return;
    this.set({ predictions: { ...value, request }, reasons: undefined });
    this.host.announce(`Predicted ${formatCount(value.rows, "row")}.`);
    this.explain(0);
  }

  async explain(row: number): Promise<Reasons | undefined> {
    const { card, predictions, working } = this;
    if (!card || !predictions || working) return undefined;
    this.set({ explaining: row });
    const reasons = await this.#worker.run("reasons", { ...predictions.request, card, row });
    this.set({ explaining: undefined, reasons });
    return reasons.value;
  }

  /** Puts a model that has seen every row in the place of the tested one. */
  async refit({ selection, estimator, options }: Parameters<Jobs["refit"]>[0]): Promise<void> {
    this.set({ refitting: {}, refitProblem: undefined });
    const { value, problem } = await this.#fitter.run(
      "refit",
      { selection, estimator, options },
      (refitting) => this.set({ refitting }),
    );
    this.set({ refitting: undefined, refitProblem: problem });
    if (!value) return;
    this.#refit = value;
    this.use(value);
    this.host.announce("Fitted on all rows.");
  }

  stopRefitting(): void {
    this.#fitter.stop();
    this.set({ refitting: undefined, refitProblem: undefined });
  }

  stop(): void {
    this.#worker.stop();
    this.set({ working: undefined, explaining: undefined, refused: undefined });
  }
}
