// A SCORM 1.2 host with the habits of Moodle's player (mod/scorm), and the server behind it.
import { htmlPage } from "../embedding/server.ts";

const STATUS = "cmi.core.lesson_status";

/** Runs in the player's page. `given` is what the server had at the launch. */
function player(given) {
  const values = { "cmi.core.lesson_status": "not attempted", ...given };
  const sent = { ...values };
  const store = () => {
    const changed = Object.entries(values).filter(([name, value]) => sent[name] !== value);
    // A value counts as sent before it goes.
    Object.assign(sent, values);
    const request = new XMLHttpRequest();
    request.open("POST", "/track", false);
    try {
      request.send(JSON.stringify(Object.fromEntries(changed)));
    } catch {
      // So it is with no network, and while a page closes.
      return "true";
    }
    return String(request.status === 200);
  };
  globalThis.API = {
    LMSInitialize: () => "true",
    LMSGetValue: (name) => values[name] ?? "",
    LMSSetValue(name, value) {
      // Scores become numbers, so "80.0" is no change from "80".
      values[name] = name.includes(".score.") ? Number(value) : value;
      return "true";
    },
    LMSCommit: store,
    LMSFinish() {
      if (values["cmi.core.lesson_status"] === "not attempted")
        values["cmi.core.lesson_status"] = "completed";
      return store();
    },
  };
}

/** One learner's attempt at the package at `address`. `failure` is 503, or "network", while requests are to fail. */
export async function moodle(page, course, address) {
  const server = {
    record: {},
    failure: undefined,
    async launch(mode = server.record[STATUS] === "completed" ? "review" : "normal") {
      const given = { ...server.record, "cmi.core.student_id": "s1", "cmi.core.lesson_mode": mode };
      const body = `<script>(${player})(${JSON.stringify(given)})</script>
        <button onpointerdown="event.preventDefault(); location = '/exit.html'">Exit</button>
        <iframe src="${address}" style="width: 100%; height: 1400px; border: 0"></iframe>`;
      await page.goto(course.page(body));
      return page.frames()[1];
    },
    /** As on a phone, it takes the focus from no field. */
    async exit() {
      await page.getByRole("button", { name: "Exit" }).dispatchEvent("pointerdown");
      await page.waitForURL("**/exit.html");
    },
    /** The player stays, and so can still send. */
    async closeActivity() {
      await page.frames()[1].goto("about:blank");
    },
    result: () => [server.record[STATUS], server.record["cmi.core.score.raw"]],
  };
  course.add(htmlPage("Course"), "/exit.html");
  await page.route("**/track", (route) => {
    if (server.failure === "network") return route.abort();
    if (!server.failure) Object.assign(server.record, route.request().postDataJSON());
    return route.fulfill({ status: server.failure ?? 200 });
  });
  return server;
}
