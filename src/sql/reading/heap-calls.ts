import { HIDDEN, parseAddress } from '../../heap/obj';
import type { ObjectId } from '../../index/model';
import type { Callable, Returned } from '../engine/call-bridge';
import { SqlProblem } from '../model';
import { durationText, localMicros } from './dates';
import { listText } from './lists';
import type { QueryReader } from './query-reader';

type Returns = Callable['returns'];

/** The functions behind `engine/macros.ts` and the tables. They read through the query that is running. */
export function heapCalls(running: { reader: QueryReader }): Record<string, Callable> {
  const onAny = <A, B, C>(
    returns: Returns,
    call: (it: QueryReader, a: A, b: B, c: C) => Returned,
  ): Callable => ({
    returns,
    call: (a: A, b: B, c: C) => call(running.reader, a, b, c),
  });
  /** `otherwise` is for a null, or a value that is no reference. */
  const onObject = <B>(
    returns: Returns,
    call: (it: QueryReader, object: ObjectId, b: B) => Returned,
    otherwise?: Returned,
  ): Callable => ({
    returns,
    call: (object: number, b: B) =>
      running.reader.isObject(object) ? call(running.reader, object, b) : otherwise,
  });
  const read = (returns: Returns) =>
    onAny(returns, (it, site: number, object: number, key: string | null | undefined) =>
      it.read(site, object, key),
    );
  const onText = (returns: Returns, call: (it: QueryReader, text: string) => Returned) =>
    onAny(returns, (it, text: string | null) => (text === null ? undefined : call(it, text)));

  return {
    member: onAny('int', (it, table: number, place: number) => it.member(table, place)),
    read_int: read('int'),
    read_long: read('long'),
    read_float: read('float'),
    read_double: read('double'),
    read_text: read('text'),
    frame_thread: onAny('int', ({ frames }, row: number) => frames[row].thread),
    frame_depth: onAny('int', ({ frames }, row: number) => frames[row].depth),
    frame_text: onAny('text', ({ frames }, row: number) => frames[row].text),
    frame_locals: onAny('text', ({ frames }, row: number) => listText(frames[row].locals)),
    similar: onText('text', (_, pattern) => regexFor(pattern)),

    call_toString: onObject('text', (it, object) => {
      if (it.heap.visibility === 'none') it.noteWithheld(HIDDEN);
      return it.labels.of(object);
    }),
    call_getStringContent: onObject(
      'text',
      ({ labels }, object, most: number | null) =>
        labels.textOf(object, Math.max(0, Math.floor(most ?? Infinity))) ?? '',
      '',
    ),
    call_getId: onObject('int', (_, object) => object, -1),
    call_getAddress: onObject('long', ({ heap }, object) => heap.index.addressOf(object), -1),
    call_getHexAddress: onObject('text', ({ heap }, object) => heap.addressOf(object)),
    call_getType: onObject('text', ({ heap }, object) => heap.classes.of(object).name, ''),
    call_getClass: onObject('int', ({ heap }, object) => heap.classes.of(object).object),
    call_getDominator: onObject('int', ({ heap }, object) => heap.index.dominatorOf(object)),
    call_shallowSize: onObject('long', ({ heap }, object) => heap.index.shallowBytesOf(object), -1),
    call_retainedSize: onObject('long', ({ heap }, object) => heap.index.retainedBytesOf(object), -1),
    call_length: onObject(
      'int',
      ({ heap }, object) => (heap.reader.isArray(object) ? heap.index.lengthOf(object) : -1),
      -1,
    ),
    call_getSize: onObject('int', ({ lists }, object) => lists.sizeOf(object), -1),
    call_getByKey: onObject('int', ({ lists }, map, key: string | null) =>
      key === null ? null : lists.valueFor(map, key),
    ),
    call_getReference: onText('int', ({ heap }, text) => {
      const address =
        parseAddress(text) ?? (/^-?\d{1,20}$/.test(text) ? BigInt.asUintN(64, BigInt(text)) : undefined);
      return address === undefined ? undefined : heap.index.objectAt(address);
    }),
    call_toLong: onText('long', (_, text) => decodeLong(text)),

    call_name: onAny('text', ({ lists }, place: number | null) =>
      place === null ? null : lists.nameAt(place),
    ),
    call_values: onObject('text', ({ lists }, object) => lists.values(object)),
    call_slots: onObject('text', ({ lists }, object) => lists.slots(object)),
    call_primitives: onObject('text', ({ lists }, object, type: string) => lists.primitives(object, type)),
    call_entries: onObject('text', ({ lists }, object) => lists.entries(object)),
    call_labels: onObject('text', ({ lists }, object) => lists.labelled(object)),
    call_distinctLabels: onObject('text', ({ lists }, object) => lists.distinctLabels(object)),
    call_outbound: onObject('text', ({ lists }, object) => lists.outbound(object)),
    call_inbound: onObject('text', ({ lists }, object) => lists.inbound(object)),
    // What an object retains is a run of ranks.
    call_rank: onObject('long', ({ heap }, object) => heap.index.rankOf(object)),
    call_rankAfter: onObject('long', ({ heap: { index } }, object) => {
      const rank = index.rankOf(object);
      return rank && rank + index.columns.subtreeSizeByRank.get(rank);
    }),
    call_ranked: onAny('int', ({ heap }, rank: number) => heap.index.columns.objectByRank.get(rank)),

    call_toEpochMillis: onObject('long', ({ dates }, object) => dates.epochMillisOf(object)),
    call_localMicros: onAny('long', (_, millis: number | null, zone: string | null) =>
      millis === null ? null : localMicros(millis, zone ?? 'UTC'),
    ),
    call_durationOf: onObject('text', ({ dates }, object) => dates.durationOf(object)),
    call_duration: onText('text', (_, millis) => durationText(BigInt(millis))),
  };
}

/** As `Long.decode` does, and also an address past 2^63, as `getAddress` gives it. */
function decodeLong(text: string): bigint {
  const [, sign, hex, octal, decimal] =
    /^([+-]?)(?:(?:0x|#)([\da-f]{1,16})|0([0-7]{1,22})|(0|[1-9]\d{0,18}))$/i.exec(text.trim()) ?? [];
  const digits = hex ? `0x${hex}` : octal ? `0o${octal}` : decimal;
  const value = digits && BigInt(digits) * (sign === '-' ? -1n : 1n);
  if (typeof value === 'bigint' && (BigInt.asIntN(64, value) === value || (hex && !sign)))
    return BigInt.asIntN(64, value);
  throw new SqlProblem(`toLong cannot read ${JSON.stringify(text.slice(0, 80))} as a 64-bit number.`);
}

/** The engine's SIMILAR TO takes a regular expression, where the standard's has `%` and `_` and a literal dot. */
function regexFor(pattern: string): string {
  const meanings: Record<string, string> = { '%': '.*', _: '.', '.': '\\.', $: '\\$', '^': '\\^' };
  return `(?s)${pattern.replace(/\[[^\]]*\]|\\.|[%_.$^]/g, (found) => meanings[found] ?? found)}`;
}
