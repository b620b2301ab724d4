import { MOST_ROWS } from './arguments';
import { inline, textForm } from './text-form';
import type { CommonArgs, Tool } from './tool';

/** For the JSON and the text together, since some clients show a model both. */
export const ANSWER_CHARACTERS = 20_000;
const CELL_CHARACTERS = 200;
/** Names are passed back in later calls, so only an absurd one is cut. */
const NAME_CHARACTERS = 2000;
const NAMES = new Set(['className', 'classObjectOf', 'declaredBy', 'group', 'heapDump', 'place', 'link']);
const PROSE = ['warnings', 'problem', 'summary'];

type Answer = Record<string, unknown>;

export interface Presented {
  structured: Answer;
  text: string;
}

/**
 * An answer in both forms, within the budget unless `limit` asked for more, and saying what it leaves out.
 * It carries the dump's `warnings`, because every figure in it depends on them.
 */
export function present(tool: Tool, args: CommonArgs, whole: Answer, warnings: string[] = []): Presented {
  const own = (whole.warnings ?? []) as string[];
  const added = warnings.filter((warning) => !own.includes(warning));
  const answer = clip(whole, new Set([...PROSE, ...(tool.prose ?? [])]), '', false) as Answer;
  const form = (shown: Answer, alsoCut: string[] = []): Presented => {
    const { leftOut, ...paging } = pagingOf(tool, args, answer, shown);
    const gaps = [leftOut, ...alsoCut].filter(Boolean).join(' ');
    const body = tool.text?.(shown) ?? textForm(shown);
    const text = [...added.map((warning) => `Warning: ${inline(warning)}`), body].join('\n');
    const structured = added.length > 0 ? { ...shown, warnings: [...added, ...own] } : shown;
    if (!gaps) return { structured, text };
    return { structured: { ...structured, ...paging, leftOut: gaps }, text: `${text}\nLeft out: ${gaps}` };
  };
  const cutTo = (rows: number): Presented => {
    if (tool.cut) return form(tool.cut(answer, rows));
    const cutLists = new Set<string>();
    const shown = capLists(answer, rows, tool.lists ?? [], cutLists) as Answer;
    const how = tool.lists ? `give a limit (up to ${MOST_ROWS}) for more` : 'ask about less at once';
    return form(
      shown,
      cutLists.size > 0 ? [`Only the first ${rows} of ${[...cutLists].join(', ')} fit; ${how}.`] : [],
    );
  };

  if (args.limit !== undefined) return cutTo(tool.cut ? args.limit : MOST_ROWS);
  const uncut = form(answer);
  if (fits(uncut)) return uncut;
  // No row takes under ten characters. One row is always shown, or paging could not get past a large one.
  let [most, tooMany] = [1, ANSWER_CHARACTERS / 10];
  while (tooMany - most > 1) {
    const rows = Math.min(most * 4, (most + tooMany) >> 1);
    if (fits(cutTo(rows))) most = rows;
    else tooMany = rows;
  }
  return cutTo(most);
}

const fits = ({ structured, text }: Presented) =>
  text.length <= ANSWER_CHARACTERS && JSON.stringify(structured).length + text.length <= ANSWER_CHARACTERS;

function pagingOf(tool: Tool, { offset = 0 }: CommonArgs, whole: Answer, shown: Answer) {
  // A tool that cuts its own answer says what it cut.
  if (typeof shown.leftOut === 'string') return { leftOut: shown.leftOut };
  const list = tool.lists?.find((key) => Array.isArray(shown[key]));
  if (!list) return {};
  const total = typeof whole.total === 'number' ? whole.total : offset + (whole[list] as unknown[]).length;
  const nextOffset = offset + (shown[list] as unknown[]).length;
  if (nextOffset >= total || nextOffset === offset) return {};
  const how = `Continue with offset=${nextOffset}, or give a limit (up to ${MOST_ROWS}).`;
  const more = whole.totalIsLowerBound ? 'More' : `${total - nextOffset} more of ${total}`;
  return { nextOffset, leftOut: `${more} ${list}. ${how}` };
}

/** A copy that is plain JSON, with the text in rows cut to length. */
function clip(value: unknown, prose: Set<string>, key: string, inRow: boolean): unknown {
  if (typeof value === 'string') {
    const isCell = inRow && !prose.has(key);
    return shorten(value, !isCell ? ANSWER_CHARACTERS : NAMES.has(key) ? NAME_CHARACTERS : CELL_CHARACTERS);
  }
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value === 'number') return Number.isFinite(value) ? value : String(value);
  if (typeof value !== 'object' || value === null) return value ?? null;
  if (Array.isArray(value)) return value.map((item) => clip(item, prose, key, true));
  const copy: Answer = {};
  for (const [name, item] of Object.entries(value))
    if (item !== undefined) copy[name] = clip(item, prose, name, inRow);
  return copy;
}

export function shorten(text: string, length: number): string {
  // Never between the halves of a surrogate pair.
  return text.length > length ? `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…` : text;
}

/** Cuts the paged lists, and every list of records at any depth, and collects the names of the latter. */
function capLists(value: unknown, rows: number, paged: string[], cutLists: Set<string>): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  const entries = Object.entries(value).map(([key, item]: [string, unknown]) => {
    if (!Array.isArray(item)) return [key, capLists(item, rows, [], cutLists)];
    if (!paged.includes(key)) {
      if (typeof item[0] !== 'object') return [key, item];
      if (item.length > rows) cutLists.add(key);
    }
    return [key, item.slice(0, rows).map((row) => capLists(row, rows, [], cutLists))];
  });
  return Object.fromEntries(entries);
}
