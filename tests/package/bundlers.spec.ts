// The installed package in pages that are built with no configuration.
import { expect } from "@playwright/test";
import { LinearSVC } from "../../dist/index.js";
import { expectLive, seenIn, spy, streetTag } from "../embedding/figure.ts";
import { htmlPage, serve } from "../embedding/server.ts";
import { tickets } from "../library/texts.ts";
import { test } from "./project.ts";

const PROGRAM = `
  import { SVC } from "widemargin";
  import { readCsv } from "widemargin/data";
  import "widemargin/element";
  const { X, y } = readCsv("a,b,answer\\n0,0,no\\n2,0,yes\\n");
  SVC.fit(X, y, { kernel: "linear", C: Infinity }).then((model) => {
    document.title = model.predict([[1.5, 3]]) + " " + model.width.toFixed(6);
  });`;

const pageFor = (script) => htmlPage(`${streetTag()}<script type="module" src="${script}"></script>`);

const bundlers = {
  vite: { args: ["build"], page: { "index.html": pageFor("/src/index.js") } },
  webpack: { args: ["--mode", "production"], page: { "dist/index.html": pageFor("main.js") } },
  esbuild: {
    args: ["src/index.js", "--bundle", "--outfile=dist/main.js"],
    page: { "dist/index.html": pageFor("main.js") },
  },
  // These flags put calls to a helper inside functions, so no function's source can be a worker's script.
  "esbuild with --keep-names": {
    args: [
      "src/index.js",
      "--bundle",
      "--minify",
      "--keep-names",
      "--target=es2016",
      "--outfile=dist/main.js",
    ],
    page: { "dist/index.html": pageFor("main.js") },
  },
};

for (const [name, { args, page: files }] of Object.entries(bundlers)) {
  test(`${name} builds a page that fits, with one copy of the solver and no other request`, async ({
    page,
    project,
  }) => {
    test.slow();
    for (const [file, text] of Object.entries({ ...files, "src/index.js": PROGRAM })) {
      await project.write({ [`${name}/${file}`]: text });
    }
    expect(await project.tool(name.split(" ")[0], args, name)).not.toMatch(
      /critical dependency|externalized|not found/i,
    );

    const server = await serve({ "/": project.path(name, "dist") });
    try {
      await page.addInitScript(spy);
      await page.goto(server.origin);
      await expect(page).toHaveTitle("yes 2.000000");
      await expectLive(page);
      const seen = await seenIn(page);
      expect(seen).toMatchObject({ errors: [], compiles: 1 });
      expect(seen.resultsFromWorkers).toBeGreaterThan(0);
      expect(server.requests).toEqual(["/index.html", expect.stringMatching(/\.js$/)]);
    } finally {
      server.close();
    }
  });
}

test("a Vite app tags text from one model file, and asks for nothing else", async ({ page, project }) => {
  const [{ texts, tags }, typed] = [
    tickets(1000, { most: 2 }),
    ["Refund my INVOICE: the parcel is late!", "password reset"],
  ];
  await project.write({
    "tagger/index.html": htmlPage('<script type="module" src="/main.js"></script>'),
    "tagger/public/model.safetensors": (await LinearSVC.fit(texts, tags, { maxWeights: 100 })).toBytes(),
    "tagger/main.js": `
      import { loadModel } from "widemargin/predict";
      const model = await loadModel(await (await fetch("model.safetensors")).arrayBuffer());
      document.title = JSON.stringify(model.predict(${JSON.stringify(typed)}));`,
  });
  await project.tool("vite", ["build"], "tagger");
  const server = await serve({ "/": project.path("tagger/dist") });
  try {
    await page.goto(server.origin);
    await expect(page).toHaveTitle('[["billing","delivery"],["login"]]');
    expect(server.requests).toEqual(["/index.html", expect.stringMatching(/\.js$/), "/model.safetensors"]);
  } finally {
    server.close();
  }
});
