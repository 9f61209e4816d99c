import { type Random, seeded } from "../../src/samples/random.ts";

export interface Sample {
  readonly name: string;
  readonly title: string;
  readonly summary: string;
  readonly credit: string;
  text(): Promise<string>;
}

const GENERATED = "These rows are generated, and describe nothing real.";

function generate(header: string, rows: number, draw: (random: Random, row: number) => (string | number)[]) {
  const random = seeded(1);
  const lines = Array.from({ length: rows }, (_, row) => draw(random, row).join(","));
  return `${[header, ...lines].join("\n")}\n`;
}

/** A loaf rises within a slanted window of warmth and time, which no straight line describes. */
function loaf(random: Random, row: number) {
  const [warmth, time, water, salt] = [random.normal(), random.normal(), random.normal(), random.normal()];
  const [flour, lift] = random.pick([
    ["white", 0.4],
    ["wholemeal", 0],
    ["rye", -0.4],
  ] as const);
  const fault = 0.9 * (warmth + time) ** 2 + 0.22 * (warmth - time) ** 2 + 0.25 * water ** 2;
  return [
    `L-${1001 + row}`,
    (25 + 3 * warmth).toFixed(1),
    Math.round(180 + 40 * time),
    Math.round(70 + 5 * water),
    (2 + 0.2 * salt).toFixed(1),
    flour,
    fault + 0.35 * random.normal() < 2 + lift ? "risen" : "flat",
  ];
}

function flat(random: Random, row: number) {
  const area = Math.round(25 + 110 * random.uniform() ** 1.5);
  const distance = random.uniform(0.3, 15);
  const built = Math.round(random.uniform(1900, 2020));
  const [condition, factor] = random.pick([
    ["worn", 0.9],
    ["good", 1],
    ["renovated", 1.12],
  ] as const);
  const perSquareMetre = (2200 + 14000 / (distance + 2.5) + 0.25 * (built - 1965) ** 2) * factor;
  const price = area * perSquareMetre * (1 + 0.06 * random.normal());
  return [`F-${101 + row}`, area, distance.toFixed(1), built, condition, 500 * Math.round(price / 500)];
}

export const samples: readonly Sample[] = [
  {
    name: "loaves.csv",
    title: "Loaves",
    summary: "Will it rise? Two classes.",
    credit: GENERATED,
    text: async () =>
      generate("loaf,temperature (°C),proof (min),water (%),salt (%),flour,result", 600, loaf),
  },
  {
    name: "wine.csv",
    title: "Wine",
    summary: "Which grape? Three classes.",
    credit:
      "Wine data: M. Forina and others (PARVUS, Genoa), given by S. Aeberhard to the UCI Machine Learning Repository; CC BY 4.0.",
    text: async () => (await import("./wine.csv?raw")).default,
  },
  {
    name: "flats.csv",
    title: "Flats",
    summary: "What price? Regression.",
    credit: GENERATED,
    text: async () => generate("listing,area (m²),to centre (km),built,condition,price", 500, flat),
  },
  {
    name: "tickets.csv",
    title: "Tickets",
    summary: "Which team? Free text.",
    credit:
      "These messages are put together from phrases that a language model wrote and labelled, and describe nothing real.",
    text: async () => generate("ticket,message,team", 600, (await import("./tickets.ts")).ticket),
  },
];
