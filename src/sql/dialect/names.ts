import { quoteName, SYNTAX_WORDS, words } from '../quoting';
import type { Token } from './tokens';

/** Invisible, so a name that an error or a plan shows still reads right. */
const MARK = '\u2063';

/** The columns of the dialect's table functions, which are spelled in their macros. */
export const FUNCTION_COLUMNS = ['this', 'key', 'value', 'name'];

/** Not keywords to the engine, but they must not be marked for differing from a field such as `date`. */
const OTHER_TYPES = words('DATE DATETIME TINYINT HUGEINT STRING BOOL');

export const unmarked = (text: string): string => text.replaceAll(MARK, '');

/** The engine's keywords in capitals, each with whether it must be quoted to be a name. */
export type Keywords = ReadonlyMap<string, boolean>;

/** The engine ignores case and Java does not, so names that differ only in case are marked to keep them apart. */
export class Names {
  readonly #spellingsByLowerCase = new Map<string, string[]>();
  readonly #columns: ReadonlySet<string>;

  constructor(
    private readonly keywords: Keywords,
    columns: string[],
  ) {
    this.#columns = new Set(columns);
    for (const name of [...FUNCTION_COLUMNS, ...columns]) this.quoted(name);
  }

  quoted(name: string): string {
    const spellings = this.#spellingsByLowerCase.get(name.toLowerCase()) ?? [];
    this.#spellingsByLowerCase.set(name.toLowerCase(), spellings);
    if (!spellings.includes(name)) spellings.push(name);
    return quoteName(name + MARK.repeat(spellings.indexOf(name)));
  }

  /** For a word or a quoted name in an expression, where a word may also be a keyword or a type. */
  of({ type, key, value }: Token): string {
    if (type === 'quoted' || key === undefined) return this.quoted(value);
    if (SYNTAX_WORDS.has(key)) return value;
    const isReserved = OTHER_TYPES.has(key) ? false : this.keywords.get(key);
    if (isReserved === undefined) return this.quoted(value);
    const isKnown =
      this.#columns.has(value) || this.#spellingsByLowerCase.get(value.toLowerCase())?.includes(value);
    const quoted = isKnown ? this.quoted(value) : value;
    // An unreserved keyword works bare in either role, so it is quoted only if it needs a mark.
    return isReserved || quoted.includes(MARK) ? quoted : value;
  }
}
