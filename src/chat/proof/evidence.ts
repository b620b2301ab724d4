import { simpleName } from '../../heap/obj';
import { isBytes } from '../../heap/wording';
import { isRecord } from '../../investigation/fields';
import { normalAddress } from '../../investigation/place';
import type { Answered } from '../run/reply';
import { claimsIn, type Claim } from './claims';

/** A figure or an address in a stored result. */
export interface Fact {
  call: Answered;
  /** Its field, or its column. */
  key: string;
  value: number | string;
  /** The class or the name of the row that has it. */
  subject?: string;
  /** How one of Holdfast's own sentences put it, when that is all that the result has. */
  words?: string;
}

/** These repeat what people and models wrote. */
const HEARSAY = new Set(['read_notes', 'take_note', 'agent_log', 'sql_reference', 'explain_sql']);

/** Their summaries are Holdfast's own sentences, with figures such as an average that no field has. */
const SUMMARISING = new Set(['leak_suspects', 'list_leaks']);

/** What a conversation's results bear out. Text is never evidence: a heap string can spell any address or size. */
export class Evidence {
  /** The newest call's first. */
  readonly #figures: Fact[] = [];
  readonly #addresses = new Map<string, Fact>();
  /** A reply is drawn again and again while the next one streams. */
  readonly #found = new Map<string, Fact | undefined>();

  constructor(answers: Answered[]) {
    for (const call of answers.toReversed()) if (!HEARSAY.has(call.name)) this.#gather(call);
  }

  /** Where several figures fit, one about something that `context` names is the likeliest source. */
  find(claim: Claim, context = ''): Fact | undefined {
    if (claim.kind === 'address') return this.#addresses.get(claim.address);
    const key = `${claim.text}\n${context}`;
    if (!this.#found.has(key)) this.#found.set(key, this.#figureFor(claim, context));
    return this.#found.get(key);
  }

  #figureFor(claim: Exclude<Claim, { kind: 'address' }>, context: string): Fact | undefined {
    const fitting = claim.ranges.flatMap(([least, most]) =>
      this.#figures.filter((fact) => {
        const value = Math.abs(fact.value as number);
        return value >= least && value <= most && (claim.kind === 'figure' || mayBeSize(fact));
      }),
    );
    const named = fitting.filter(({ subject }) => subject && context.includes(simpleName(subject)));
    const likely = (named.length > 0 ? named : fitting).toSorted(
      (a, b) => Number(!!a.words) - Number(!!b.words),
    );
    const measure = /shallow/i.test(context) && !/retain/i.test(context) ? 'shallowBytes' : 'retainedBytes';
    return likely.find(({ key }) => key === measure && named.length > 0) ?? likely[0];
  }

  #gather(call: Answered): void {
    // `SELECT 5000000` proves nothing.
    const ownWords = new Set(call.name === 'sql_query' ? call.arguments.match(/\d+/g)?.map(Number) : []);
    const visit = (value: unknown, key: string, subject?: string): void => {
      if (typeof value === 'number' && !ownWords.has(value))
        this.#figures.push({ call, key, value, subject });
      else if (typeof value === 'string' && key === 'summary' && SUMMARISING.has(call.name)) {
        // What it quotes, such as a thread's name, is the heap's.
        for (const claim of claimsIn(value.replace(/["“][^]*["”]/, ''))) {
          if (claim.kind === 'address') continue;
          const [[least, most]] = claim.ranges;
          this.#figures.push({
            call,
            key: claim.kind === 'size' ? 'bytes' : key,
            value: Math.round((least + most) / 2),
            words: claim.text,
          });
        }
      } else if (typeof value === 'string' && key === 'address') {
        const address = normalAddress(value);
        if (address && !this.#addresses.has(address))
          this.#addresses.set(address, { call, key, value, subject });
      } else if (Array.isArray(value)) for (const item of value) visit(item, key, subject);
      else if (isRecord(value)) {
        const name = value.classObjectOf ?? value.className ?? value.name;
        const about = typeof name === 'string' ? name : (subject ?? key);
        for (const [inner, item] of Object.entries(value)) visit(item, inner, about || undefined);
      }
    };
    const { columns, rows, ...rest } = call.result.answer;
    if (!Array.isArray(columns) || !Array.isArray(rows)) return visit(call.result.answer, '');
    visit(rest, '');
    for (const row of rows.filter(Array.isArray)) {
      const subject = row.find((cell) => typeof cell === 'string');
      row.forEach((cell, at) => {
        // A query chooses its columns' names, so text under `address` is still only text.
        const parts = [cell].flat(Infinity).filter((part) => typeof part !== 'string');
        visit(parts, String(isRecord(columns[at]) ? columns[at].name : columns[at]), subject);
      });
    }
  }
}

/** A query may call a size anything, but a count of objects is not one. */
const mayBeSize = ({ call, key }: Fact) =>
  isBytes(key) ||
  key === 'length' ||
  (call.name === 'sql_query' && !/count|^(n|objects|instances|total)$/i.test(key));

/** Gives the line that each claim is on, if asked in the order of the text: two rows of a table may have one size. */
export function linesOfClaims(text: string): (claim: Claim) => string {
  const lines = new Map<string, string[]>();
  for (const line of text.split('\n')) {
    for (const claim of claimsIn(line)) lines.set(claim.text, [...(lines.get(claim.text) ?? []), line]);
  }
  return (claim) => {
    const queue = lines.get(claim.text) ?? [''];
    // It goes round, so that the text can be drawn again.
    queue.push(queue.shift()!);
    return queue.at(-1)!;
  };
}

/** How many of a text's claims the results bear out, and how many they do not. */
export function tally(text: string, evidence: Evidence): { proved: number; unproved: number } {
  const claims = claimsIn(text);
  const proved = claims.filter((claim) => evidence.find(claim)).length;
  return { proved, unproved: claims.length - proved };
}
