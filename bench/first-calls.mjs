// Tables of first calls: a fit and its prediction, each beside one peer.
import { printTable, SUMMARY_HEADINGS, summaryRow, timeOf, times } from "./report.mjs";

const compare = ({ name, ours, peer }, member) => ({
  name,
  ratio: peer[member] / ours[member],
  isBound: peer.bound === member,
});

/** The peer's time for `member` of a run, and its ratio to ours. */
export function peerColumns(run, member) {
  const { ratio, isBound } = compare(run, member);
  return [timeOf(run.peer, member), times(ratio, isBound)];
}

/** `targets` has the least geometric mean and worst case for each member. */
export function printSummary(title, peer, runs, targets) {
  const rows = Object.entries(targets).map(([member, target]) => {
    const ratios = runs.map((run) => compare(run, member));
    return summaryRow(`${member.slice(0, -2)}: ${peer}`, ratios, target);
  });
  printTable(title, SUMMARY_HEADINGS, rows);
}
