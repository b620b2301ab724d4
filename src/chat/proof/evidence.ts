import { simpleName } from '../../heap/obj';
import { normalAddress } from '../../investigation/place';
import { isRecord } from '../models/model';
import type { Answered } from '../run/reply';
import { isBytes } from '../visuals/tables';
import { claimsIn, type Claim } from './claims';

/** A figure or an address in a stored result. */
export interface Fact {
  call: Answered;
  /** Its field, or its column. */
  key: string;
  value: number | string;
  /** The class or the name of the row that has it. */
  subject?: string;
}

/** These repeat what people and models wrote. */
const HEARSAY = new Set(['read_notes', 'take_note', 'agent_log', 'sql_reference', 'explain_sql']);

/** What a conversation's results bear out. Text is never evidence: a heap string can spell any address or size. */
export class Evidence {
  /** The newest call's first. */
  readonly #figures: Fact[] = [];
  readonly #addresses = new Map<string, Fact>();

  constructor(answers: Answered[]) {
    for (const call of answers.toReversed()) if (!HEARSAY.has(call.name)) this.#gather(call);
  }

  /** Where several figures fit, one about something that `context` names is the likeliest source. */
  find(claim: Claim, context = ''): Fact | undefined {
    if (claim.kind === 'address') return this.#addresses.get(claim.address);
    const fitting = claim.ranges.flatMap(([least, most]) =>
      this.#figures.filter((fact) => {
        const value = Math.abs(fact.value as number);
        return value >= least && value <= most && (claim.kind === 'figure' || mayBeSize(fact));
      }),
    );
    const named = fitting.filter(({ subject }) => subject && context.includes(simpleName(subject)));
    const likely = named.length > 0 ? named : fitting;
    const measure = /shallow/i.test(context) && !/retain/i.test(context) ? 'shallowBytes' : 'retainedBytes';
    return likely.find(({ key }) => key === measure && named.length > 0) ?? likely[0];
  }

  #gather(call: Answered): void {
    // `SELECT 5000000` proves nothing.
    const ownWords = new Set(call.name === 'sql_query' ? call.arguments.match(/\d+/g)?.map(Number) : []);
    const visit = (value: unknown, key: string, subject?: string): void => {
      if (typeof value === 'number' && !ownWords.has(value))
        this.#figures.push({ call, key, value, subject });
      else if (typeof value === 'string' && key === 'address') {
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
      row.forEach((cell, at) =>
        visit(cell, String(isRecord(columns[at]) ? columns[at].name : columns[at]), subject),
      );
    }
  }
}

/** A query may call a size anything, but a count of objects is not one. */
const mayBeSize = ({ call, key }: Fact) =>
  isBytes(key) ||
  key === 'length' ||
  (call.name === 'sql_query' && !/count|^(n|objects|instances|total)$/i.test(key));

export const lineAround = (text: string, claim: Claim): string =>
  text.split('\n').find((line) => line.includes(claim.text)) ?? '';

/** How many of a text's claims the results bear out, and how many they do not. */
export function tally(text: string, evidence: Evidence): { proved: number; unproved: number } {
  const claims = claimsIn(text);
  const proved = claims.filter((claim) => evidence.find(claim)).length;
  return { proved, unproved: claims.length - proved };
}
