/** Validators of options and of saved models, after Valibot's. That library would add 2 kB to every bundle. */
import { show } from "./errors.ts";

/** Why a value was refused, and the keys that lead to it. */
class Issue {
  readonly path: (string | number)[] = [];
  constructor(readonly message: string) {}
}

/** Gives the value as it is to be used, which for an array or an object is a copy. */
type Step<Given, Output> = (value: Given) => Output | Issue;
export type GenericSchema<Output = unknown> = Step<unknown, Output>;
type OutputOf<Schema> = Schema extends Step<never, infer Output> ? Exclude<Output, Issue> : never;

export const check =
  <Value>(test: (value: Value) => boolean, expected = "another value"): Step<Value, Value> =>
  (value) =>
    test(value) ? value : new Issue(`Expected ${expected}, not ${show(value)}`);
export const custom = check as <Value>(
  test: (value: unknown) => boolean,
  expected?: string,
) => GenericSchema<Value>;

const ofType = <Value>(type: string) =>
  custom<Value>((value) => typeof value === type && !Number.isNaN(value), `a ${type}`);
export const boolean = () => ofType<boolean>("boolean");
export const number = (test = (_: number) => true) => pipe(ofType<number>("number"), check(test));
export const string = () => ofType<string>("string");
const callable = () => ofType<() => unknown>("function");

export { callable as function };
export const unknown = () => custom(() => true);
export const picklist = <const Choice>(choices: readonly Choice[]) =>
  custom<Choice>((value) => choices.includes(value as Choice), choices.map(show).join(" or "));
export const literal = <const Choice>(choice: Choice) => picklist([choice]);

export const pipe =
  <First, Second>(first: GenericSchema<First>, next: Step<First, Second>): GenericSchema<NoInfer<Second>> =>
  (given) => {
    const value = first(given);
    return value instanceof Issue ? value : next(value);
  };

export const is = (schema: GenericSchema, value: unknown): boolean => !(schema(value) instanceof Issue);
/** Only for schemas that change no value. */
export const union = <Schema extends GenericSchema>(schemas: readonly Schema[]) =>
  custom<OutputOf<Schema>>((value) => schemas.some((schema) => is(schema, value)));

export function optional<Output>(schema: GenericSchema<Output>): GenericSchema<Output | undefined>;
export function optional<Output>(schema: GenericSchema<Output>, fallback: unknown): GenericSchema<Output>;
export function optional(schema: GenericSchema, fallback?: unknown): GenericSchema {
  return (value = fallback) => (value === undefined ? value : schema(value));
}

/** Gives `copy` each member that is not `undefined`, up to the first issue. */
function fill<Key extends string | number, Copy>(
  copy: Copy,
  keys: Iterable<Key>,
  read: (key: Key) => unknown,
) {
  for (const key of keys) {
    const member = read(key);
    if (member instanceof Issue) {
      member.path.unshift(key);
      return member;
    }
    if (member !== undefined) (copy as Record<Key, unknown>)[key] = member;
  }
  return copy;
}

export const array = <Item>(item: GenericSchema<Item>): GenericSchema<Item[]> =>
  pipe(custom<unknown[]>(Array.isArray, "an array"), (list) =>
    fill<number, Item[]>([], list.keys(), (at) => item(list[at])),
  );

type MayLack<Members> = {
  [Key in keyof Members]: undefined extends Members[Key] ? Key : never;
}[keyof Members];
type WithOptional<Members> = Omit<Members, MayLack<Members>> & Partial<Members>;

/** Members that have no schema are left out. */
export const object = <Schemas extends Record<string, GenericSchema>>(schemas: Schemas) =>
  pipe(
    custom<Record<string, unknown>>((value) => typeof value === "object" && value !== null, "an object"),
    (given) => fill({}, Object.keys(schemas), (key) => schemas[key](given[key])),
  ) as GenericSchema<WithOptional<{ [Key in keyof Schemas]: OutputOf<Schemas[Key]> }>>;

/** Throws what `refuse` makes of the first issue. */
export function parse<Output>(
  schema: GenericSchema<Output>,
  value: unknown,
  refuse: (reason: string) => Error,
): Output {
  const output = schema(value);
  if (output instanceof Issue) throw refuse(`${output.path.join(".")}: ${output.message}`);
  return output;
}
