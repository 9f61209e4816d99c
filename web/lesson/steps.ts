import { html, render } from "lit";
import { WideMargin } from "../src/element/wide-margin.ts";
import { attributesOn } from "../src/settings/attributes.ts";
import type { Progress } from "./progress.ts";
import { Task } from "./task.ts";

/** What the page says of a step. `share` and `reason` tell how far the reader has got with its task. */
function stepOf(section: Element) {
  const box = section.querySelector(".task") as HTMLElement;
  const title = section.querySelector("h2")?.lastChild?.textContent;
  const element = section.querySelector("wide-margin");
  return { id: section.id, title, element, box, wording: [...box.childNodes], share: "", reason: "" };
}

const renderTask = ({ wording, share, reason }: ReturnType<typeof stepOf>, isDone: boolean) =>
  html`<b>Try it</b>
    <span class="done" role="status">${isDone ? "Done" : ""}</span><span class="share" role="status">${share}</span>
    <p>${wording}</p>
    <span class="reason" role="status">${reason}</span>`;

/** Lists the steps, and gives each its tick, and a button that takes its figure and its tick back to the start. */
export function mountSteps(progress: Progress): void {
  const steps = Array.from(document.querySelectorAll(".step"), stepOf);
  let done = new Set<string>();
  /** Another tab may have changed the ticks. */
  const show = () => {
    done = new Set(progress.read() ?? done);
    const links = steps.map(
      ({ id, title }) => html`<li><a href="#${id}" class=${done.has(id) ? "ticked" : ""}>${title}</a></li>`,
    );
    render(links, document.querySelector("#contents") as HTMLElement);
    for (const step of steps) render(renderTask(step, done.has(step.id)), step.box);
  };
  show();
  addEventListener("storage", show);

  for (const step of steps) {
    const { element } = step;
    if (!(element instanceof WideMargin)) continue;
    const tick = (reached: boolean) => {
      show();
      done[reached ? "add" : "delete"](step.id);
      step.share = step.reason = "";
      progress.write(
        steps.map(({ id }) => id).filter((id) => done.has(id)),
        steps.length,
      );
      show();
    };

    const task = new Task(step.id, element, (count, parts, reason) => {
      if (count === parts) return tick(true);
      if (done.has(step.id)) return;
      Object.assign(step, { share: count > 0 ? `${count} of ${parts} parts` : "", reason });
      show();
    });
    const restart = () => {
      element.load(attributesOn(element));
      task.restart();
      tick(false);
    };
    render(html`<button slot="actions" class="quiet" @click=${restart}>Start again</button>`, element);
  }
}
