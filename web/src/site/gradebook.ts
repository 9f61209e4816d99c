// The run-time side of SCORM 1.2: what a page in a package says to the course site that launched it.
import { attempt } from "./sandbox.ts";

/** Every call takes and gives text, and "false" is a failure. */
interface Api {
  LMSInitialize(empty: ""): string;
  LMSGetValue(name: string): string;
  LMSSetValue(name: string, value: string): string;
  LMSCommit(empty: ""): string;
  LMSFinish(empty: ""): string;
}

/** Marks the page that a package launches. */
export const SCORM_ATTRIBUTE = "data-scorm";

export const isPackaged = () => document.documentElement.hasAttribute(SCORM_ATTRIBUTE);

/** The host puts it on a window above the page, or above the one that opened the page. */
function findApi(from: Window | null): Api | undefined {
  if (!from) return undefined;
  // A window of another origin may stand between.
  const api = attempt(() => (from as { API?: Api }).API);
  return api ?? findApi(from.parent === from ? (from === top ? from.opener : null) : from.parent);
}

/** As HH:MM:SS. */
function timespan(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  const parts = [Math.min(Math.floor(seconds / 3600), 9999), Math.floor(seconds / 60) % 60, seconds % 60];
  return parts.map((part) => String(part).padStart(2, "0")).join(":");
}

const [STATUS, SCORE, WORK] = ["cmi.core.lesson_status", "cmi.core.score.raw", "cmi.suspend_data"];
/** A host's commit blocks the page, so typing is sent at its next pause. */
const PAUSE_MS = 800;
/** After a refusal the record is sent again until it is taken; otherwise once, since a host may hide a failure. */
const AGAIN_MS = 5000;

/**
 * Moodle sends a value only if it differs from the one that it last tried to send, even if that never arrived.
 * So a record goes twice: first as these values, which differ from the true ones and do no harm if they stay.
 */
function nearly(name: string, value: string): string {
  if (name === STATUS) return value === "completed" ? "passed" : "browsed";
  return name === WORK ? `${value}&` : Math.abs(Number(value) - 1e-6).toFixed(6);
}

/** One learner's record. The best score stands, so that trying something else after a right answer costs nothing. */
export class Gradebook {
  /** A line for the page, which says what is known of the record. */
  readonly status = Object.assign(document.createElement("p"), { className: "gradebook", role: "status" });
  readonly #api?: Api;
  readonly #records: boolean;
  #percent?: number;
  #work: string;
  #timer?: ReturnType<typeof setTimeout>;

  constructor() {
    const api = findApi(window);
    if (api && String(api.LMSInitialize("")) === "true") this.#api = api;
    this.#records = !!this.#api && !["review", "browse"].includes(this.#get("cmi.core.lesson_mode"));
    this.#percent = this.#get(SCORE) ? Math.round(Number(this.#get(SCORE))) : undefined;
    this.#work = this.#get(WORK).replace(/&+$/, "");
    this.status.textContent = this.#api
      ? "Your course opened this to be looked at, so nothing is recorded."
      : "No gradebook is connected, so nothing is recorded. Open this from your course.";
    // Moodle would complete an activity that is left "not attempted", and then record nothing more.
    if (!this.#records && ["not attempted", ""].includes(this.#get(STATUS)))
      this.#commit({ [STATUS]: "browsed" });
    this.#send();

    const listening = new AbortController();
    const finish = () => {
      listening.abort();
      this.#send();
      clearTimeout(this.#timer);
      this.#api?.LMSFinish("");
    };
    addEventListener("pagehide", finish, listening);
    addEventListener("online", () => this.#send(), listening);
    // A phone may close a hidden page without another word.
    document.addEventListener("visibilitychange", () => document.hidden && this.#send(), listening);
  }

  get learner() {
    return { id: this.#get("cmi.core.student_id"), name: this.#get("cmi.core.student_name") };
  }

  /** What `keep` was last given, in this visit or an earlier one. */
  get kept(): Record<string, string> {
    return Object.fromEntries(new URLSearchParams(this.#work));
  }

  /** A host keeps 4,096 characters. */
  keep(work: Readonly<Record<string, string>>): void {
    this.#work = String(new URLSearchParams(work));
    // The host has it at once, in case it is the one to end the visit.
    if (this.#records) this.#api?.LMSSetValue(WORK, this.#work);
    this.#sendIn(PAUSE_MS);
  }

  /** `score` is from 0 to 1, and 1 completes the activity. A better one goes at once: a closing page cannot send. */
  report(score: number): void {
    const percent = Math.round(100 * score);
    if (percent <= (this.#percent ?? -1)) return;
    this.#percent = percent;
    this.#send();
  }

  #get(name: string): string {
    return String(this.#api?.LMSGetValue(name) ?? "");
  }

  #sendIn(milliseconds: number, isRepeat = false): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#send(isRepeat), milliseconds);
  }

  /** Whether the host says that it took them. */
  #commit(values: Readonly<Record<string, string>>): boolean {
    try {
      const replies = Object.entries(values).map((entry) => this.#api?.LMSSetValue(...entry));
      return [...replies, this.#api?.LMSCommit("")].every((reply) => String(reply) === "true");
    } catch {
      // Some hosts let a failed request throw.
      return false;
    }
  }

  #send(isRepeat = false): void {
    if (!this.#records) return;
    const percent = this.#percent;
    const record: Record<string, string> = {
      [STATUS]: percent === 100 ? "completed" : "incomplete",
      [WORK]: this.#work,
      ...(percent !== undefined && {
        "cmi.core.score.min": "0",
        "cmi.core.score.max": "100",
        [SCORE]: String(percent),
      }),
    };
    this.#commit(
      Object.fromEntries(Object.entries(record).map(([name, value]) => [name, nearly(name, value)])),
    );
    // "suspend" asks the host to give the work back next time.
    const visit = { "cmi.core.exit": "suspend", "cmi.core.session_time": timespan(performance.now()) };
    const taken = this.#commit({ ...record, ...visit }) && navigator.onLine;
    if (!(taken && isRepeat)) this.#sendIn(AGAIN_MS, true);
    this.#tell(taken);
  }

  #tell(taken: boolean): void {
    const { status } = this;
    const text = taken
      ? `Your best score is ${this.#percent ?? 0}%. It was handed to your course, whose gradebook shows what arrived.`
      : "Your course has not saved your latest work. Check your connection, and keep this page open: it will try again.";
    if (status.textContent !== text) status.textContent = text;
    status.classList.toggle("notice", !taken);
    // The host's own page may have scrolled this one's top out of sight.
    new IntersectionObserver(([{ intersectionRect }], observer) => {
      observer.disconnect();
      status.style.top = taken ? "" : `${intersectionRect.top}px`;
    }).observe(document.documentElement);
  }
}
