import * as z from 'zod';
import { Refusal } from '../../heap/refusal';
import { normalAddress, parsePlace, PLACE_FORMS } from '../../investigation/place';

// The page's Content-Security-Policy forbids compiling code.
z.config({ jitless: true });

export const MOST_ROWS = 5000;
export const DEFAULT_TIMEOUT_SECONDS = 300;
/** A day. A timer longer than 24 days would fire at once. */
const LONGEST_TIMEOUT_SECONDS = 86_400;

/** Explained once, in the method, and not in each of the definitions that they appear in. */
export const commonArguments = {
  reason: z.string().trim().min(1).describe('Why, for the person watching'),
  heapDump: z.string().optional(),
  timeoutSeconds: z.number().positive().max(LONGEST_TIMEOUT_SECONDS).optional(),
  limit: z.int().min(1).max(MOST_ROWS).optional(),
  offset: z.int().min(0).optional(),
};

/** Text that `parse` must understand. */
function parsed<Value>(parse: (text: string) => Value | undefined, expected: string) {
  return z.string().transform((text, { issues }) => {
    const value = parse(text.trim());
    if (value !== undefined) return value;
    issues.push({ code: 'custom', input: text, message: `expected ${expected}` });
    return z.NEVER;
  });
}

export const address = parsed(normalAddress, 'an address such as 0x12d368b8').describe('Address, 0x…');
export const place = parsed(parsePlace, `a place: ${PLACE_FORMS.join(', ')}`);
/** A name or a search. The bound keeps matching it cheap. */
export const shortText = z.string().max(2000);

export function jsonSchemaOf(schema: z.ZodObject): { type: 'object'; [keyword: string]: unknown } {
  const { $schema, ...json } = z.toJSONSchema(schema, {
    io: 'input',
    // Bounds that only guard against nonsense are not worth a client's tokens.
    override({ jsonSchema }) {
      if ((jsonSchema.maximum ?? 0) > MOST_ROWS) delete jsonSchema.maximum;
      delete jsonSchema.minLength;
      if (jsonSchema.maxLength === shortText.maxLength) delete jsonSchema.maxLength;
    },
  });
  return { ...json, type: 'object' };
}

/** Refuses with every fault at once, and the arguments that the tool does take. */
export function checkArguments(tool: string, schema: z.ZodObject, given: unknown): Record<string, unknown> {
  const result = schema.safeParse(withoutBlanks(given ?? {}, schema), { reportInput: true });
  if (result.success) return result.data;
  const taken = Object.entries(schema.shape).map(([name, type]) =>
    z.safeParse(type, undefined).success ? name : `${name} (required)`,
  );
  throw new Refusal(`${result.error.issues.map(explain).join(' ')} ${tool} takes: ${taken.join(', ')}.`);
}

/** Models often write null for an argument that they mean to leave out. */
function withoutBlanks(given: unknown, { shape }: z.ZodObject): unknown {
  if (typeof given !== 'object' || Array.isArray(given)) return given;
  const entries = Object.entries(given as object);
  return Object.fromEntries(entries.filter(([name, value]) => value != null || !Object.hasOwn(shape, name)));
}

function explain(issue: z.core.$ZodIssue): string {
  if (issue.code === 'unrecognized_keys') return `There is no argument ${quote(issue.keys.join(', '))}.`;
  const name = issue.path.join('.');
  if (!name) return 'The arguments must be an object.';
  if (name === 'reason')
    return 'Give a reason: a sentence on why you make this call, for the person watching.';
  if (issue.input === undefined) return `The argument ${name} is missing.`;
  return `The argument ${name} cannot be ${quote(issue.input)}: ${issue.message.replace(/^Invalid \w+: /, '')}.`;
}

/** What a client sent, as JSON of bounded length. A message from another window may hold anything. */
export function quote(value: unknown, length = 100): string {
  try {
    const json = JSON.stringify(value) ?? String(value);
    return json.length > length ? `${json.slice(0, length)}…` : json;
  } catch {
    return 'something that is not JSON';
  }
}
