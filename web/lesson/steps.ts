import { html, render } from "lit";
import { WideMargin } from "../src/element/wide-margin.ts";
import { fromAttributes, settingOf } from "../src/settings/attributes.ts";
import type { Progress } from "./progress.ts";
import { Task } from "./task.ts";

/** A live region speaks whenever it is written to. */
function say(region: Element, text: string): void {
  if (region.textContent !== text) region.textContent = text;
}

/** Gives each step its tick, and a button that takes its figure and its tick back to the start. */
export function mountSteps(progress: Progress): void {
  const steps = [...document.querySelectorAll(".step")];
  let done = new Set<string>();
  /** Another tab may have changed the ticks. */
  const show = () => {
    done = new Set(progress.read() ?? done);
    for (const { id } of steps) {
      const status = document.querySelector(`#${id} .done`) as Element;
      say(status, done.has(id) ? "Done" : "");
      document.querySelector(`nav [href="#${id}"]`)?.classList.toggle("ticked", done.has(id));
    }
  };
  show();
  addEventListener("storage", show);

  for (const step of steps) {
    const element = step.querySelector("wide-margin");
    if (!(element instanceof WideMargin)) continue;
    const [share, reason] = ["share", "reason"].map((className) =>
      Object.assign(document.createElement("span"), { className, role: "status" }),
    );
    step.querySelector(".done")?.after(share);
    step.querySelector(".task")?.append(reason);
    const tick = (reached: boolean) => {
      show();
      done[reached ? "add" : "delete"](step.id);
      share.textContent = reason.textContent = "";
      progress.write(
        steps.map(({ id }) => id).filter((id) => done.has(id)),
        steps.length,
      );
      show();
    };

    const task = new Task(step.id, element, (count, parts, why) => {
      if (count === parts) return tick(true);
      if (done.has(step.id)) return;
      say(share, count > 0 ? `${count} of ${parts} parts` : "");
      say(reason, why);
    });
    const restart = () => {
      const given = [...element.attributes].filter(({ name }) => settingOf.has(name));
      element.figure.load(fromAttributes(Object.fromEntries(given.map(({ name, value }) => [name, value]))));
      task.restart();
      tick(false);
    };
    render(html`<button slot="actions" class="quiet" @click=${restart}>Start again</button>`, element);
  }
}
