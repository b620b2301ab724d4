import { RE2JS } from 're2js';
import { Refusal } from '../../heap/refusal';

/** `.`, `$` and `[]` are ordinary parts of a class name, so alone they do not make a pattern. */
const PATTERN_SYNTAX = /[*+?^|(){}\\]|\[[^\]]|\$$/;
const LONGEST_FILTER = 1000;
/** Matching costs the program's size for each character of each name. */
const LARGEST_PROGRAM = 2000;

/**
 * Matches the names that contain `filter` in any case, or that it matches as a regular expression.
 * RE2 does not backtrack, so no expression can hang.
 */
export function nameFilter(filter: string, names: Iterable<string>): (name: string) => boolean {
  if (filter.length > LONGEST_FILTER)
    throw new Refusal(`A filter can have at most ${LONGEST_FILTER} characters.`);
  const part = filter.trim().toLowerCase();
  const contains = (name: string) => name.toLowerCase().includes(part);
  if (!PATTERN_SYNTAX.test(part)) return contains;
  // A lambda's name has a `+` in it, and pasting one must find it.
  for (const name of names) if (contains(name)) return contains;
  const pattern = compile(filter.trim());
  return (name) => pattern.test(name);
}

function compile(filter: string): RE2JS {
  let pattern: RE2JS;
  try {
    pattern = RE2JS.compile(filter, RE2JS.CASE_INSENSITIVE);
  } catch (error) {
    throw new Refusal(
      `No class name contains that filter, and it is not a regular expression either (${(error as Error).message}). ` +
        'Write ".*" for any text. Backreferences and lookaround are not supported.',
    );
  }
  if (pattern.programSize() > LARGEST_PROGRAM)
    throw new Refusal('That regular expression repeats too much. Use a simpler one.');
  return pattern;
}
