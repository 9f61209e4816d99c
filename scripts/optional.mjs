// Checks that need a program which not every contributor has.

/** Whether to skip a check because its program was not `found`. Under `CI` it throws, so no check is lost unseen. */
export function lacks(found, name) {
  if (found) return false;
  if (process.env.CI) throw new Error(`${name} was not found, and under CI no check may be skipped.`);
  console.warn(`Skipped: ${name} was not found.`);
  return true;
}
