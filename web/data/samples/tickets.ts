import type { Random } from "../../src/samples/random.ts";

// Model-written and model-labelled. "a|b" is a choice between a and b.

const PROBLEMS = {
  billing: [
    "I was charged {twice|three times|the full price} for {my order|last month|one subscription}",
    "the invoice {shows the wrong amount|has no tax number|never arrived}",
    "my card was {declined|debited again} {at checkout|after I cancelled}",
    "{when will|how do} I get my {refund|money back|receipt}",
    "the {discount|voucher} was not taken off my {payment|bill}",
  ],
  delivery: [
    "my {parcel|order|package} {has not arrived|is a week late|went to the wrong address}",
    "the box {arrived crushed|was left in the rain|was empty}",
    "tracking {has not moved since Monday|says delivered but nothing came}",
    "the {courier|driver} {never rang|left it with a neighbour|did not come back}",
    "can you {send|ship} it to {my office|another address} instead",
  ],
  technical: [
    "the {app|site|page} {crashes|freezes|shows an error} when I {log in|open my order|reach checkout}",
    "I cannot {reset my password|sign in|upload a photo} {on my phone|since the update}",
    "the {link|code} in your email {has expired|does not work|never arrived}",
    "the screen {stays blank|keeps loading} {in my browser|after the update}",
    "my {settings|account|basket} {vanished|will not sync|is locked}",
  ],
};
const TEAMS = Object.keys(PROBLEMS) as (keyof typeof PROBLEMS)[];
const GREETING = "{Hello,|Hi,|Good morning,|Sorry to write again, but|Urgent:|Dear team,}";
const ENDING =
  "{Please help.|Thanks.|Can someone look at this today?|This is the second time.|I have been a customer for years.}";

/** A quarter of the messages bring up a second problem, which may be another team's. */
export function ticket({ pick, uniform }: Random, row: number) {
  const team = pick(TEAMS);
  const aside = uniform() < 0.25 ? `, {and|and also} ${pick(PROBLEMS[pick(TEAMS)])}` : "";
  const template = `${GREETING} ${pick(PROBLEMS[team])}${aside}. ${ENDING}`;
  return [
    `T-${2001 + row}`,
    `"${template.replace(/\{(.*?)\}/g, (_, choices) => pick(choices.split("|")))}"`,
    team,
  ];
}
