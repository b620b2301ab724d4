import type { Random } from './fuzz';

const HEADER_BYTES = 31;
const EXTREMES = [0, 1, 2, 255, 65_535, 1 << 20, 1 << 30, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 2, 2 ** 32 - 1];
const TYPE_WIDTHS = { 4: 1, 5: 2, 6: 4, 7: 8, 8: 1, 9: 2, 10: 4, 11: 8 };
/** After the object's id, in ids and bytes. */
const ROOT_TAILS = {
  1: [1, 0],
  2: [0, 8],
  3: [0, 8],
  4: [0, 4],
  6: [0, 4],
  8: [0, 8],
  0x8e: [0, 8],
  0xfe: [0, 4],
};

/** Where things are in a sound dump, so that a change can hit a length or a reference and not only padding. */
export function survey(whole: Uint8Array) {
  const bytes = Buffer.from(whole);
  const id = bytes.readUInt32BE(19);
  const width = (type: number) => TYPE_WIDTHS[type] ?? id;
  const found = { records: [], lengths: [], names: [], objects: [], classes: [], classUses: [], values: [] };

  function pastClass(at: number) {
    found.classes.push(at);
    found.classUses.push(at + id + 4);
    found.values.push(at + 2 * id + 4);
    found.lengths.push((at += 7 * id + 4));
    at += 4;
    // Constants, statics and fields.
    for (const [nameBytes, hasValue] of [
      [2, true],
      [id, true],
      [id, false],
    ] as const) {
      let count = bytes.readUInt16BE(at);
      for (at += 2; count > 0; count--) {
        const type = bytes[at + nameBytes];
        if (hasValue && type === 2) found.values.push(at + nameBytes + 1);
        at += nameBytes + 1 + (hasValue ? width(type) : 0);
      }
    }
    return at;
  }

  function pastObject(tag: number, start: number) {
    const at = start + id + 4;
    const lengthAt = tag === 0x21 ? at + id : at;
    const length = bytes.readUInt32BE(lengthAt);
    found.objects.push(start);
    found.lengths.push(lengthAt);
    if (tag === 0xc3) return at + 5;
    if (tag === 0x23) return at + 5 + length * width(bytes[at + 4]);
    found.classUses.push(tag === 0x21 ? at : at + 4);
    const end = at + id + 4 + length * (tag === 0x21 ? 1 : id);
    for (let value = at + id + 4; value + 4 <= end; value += tag === 0x21 ? 4 : id) found.values.push(value);
    return end;
  }

  for (let at = HEADER_BYTES, end; at < bytes.length; at = end) {
    end = at + 9 + bytes.readUInt32BE(at + 5);
    found.records.push([at, end]);
    if (bytes[at] === 0x01) found.names.push(at + 9);
    if (bytes[at] === 0x05) found.lengths.push(at + 17);
    if (bytes[at] !== 0x0c && bytes[at] !== 0x1c) continue;
    for (at += 9; at < end;) {
      const tag = bytes[at++];
      const [ids, more] = ROOT_TAILS[tag] ?? [0, 0];
      if (tag === 0x20) at = pastClass(at);
      else if ([0x21, 0x22, 0x23, 0xc3].includes(tag)) at = pastObject(tag, at);
      else {
        found.values.push(at);
        at += (1 + ids) * id + more;
      }
    }
  }
  return { bytes, id, ...found };
}

type Survey = ReturnType<typeof survey>;

/** Leaves every record readable, and makes what they say untrue: rings, wrong types, lost fields, absurd sizes. */
export function confuse(dump: Survey, { below, pick }: Random, changes: number) {
  const bytes = Buffer.from(dump.bytes);
  const copyId = (from: number, to: number) => dump.bytes.copy(bytes, to, from, from + dump.id);
  /** Objects lie near those that they refer to, so a neighbour often closes a ring. */
  const objectNear = (at: number) =>
    dump.objects[dump.objects.findLastIndex((start) => start < at) + below(4) - 2] ?? pick(dump.objects);
  const kinds: ((value: number) => unknown)[] = [
    (value) => copyId(pick(dump.objects), value),
    (value) => copyId(objectNear(value), value),
    (value) => copyId(objectNear(value), value),
    (value) => copyId(pick(dump.classes), value),
    (value) => bytes.fill(0, value, Math.min(bytes.length, value + dump.id)),
    (value) => bytes.writeUInt32BE(pick(EXTREMES), value),
    (value) => bytes.writeUInt32BE(pick(EXTREMES), value),
    () => copyId(pick(dump.classes), pick(dump.classUses)),
    () => copyId(pick([...dump.classes, pick(dump.objects)]), pick(dump.classes) + dump.id + 4),
    () => copyId(pick(dump.objects), pick(pick([dump.objects, dump.classes]))),
    () => bytes.writeUInt32BE(pick(EXTREMES), pick(pick([dump.objects, dump.classes]))),
    () => {
      const [one, other] = [pick(dump.names), pick(dump.names)];
      copyId(one, other);
      copyId(other, one);
    },
  ];
  while (changes-- > 0) pick(kinds)(pick(dump.values));
  return bytes;
}

/** As a disk, a transfer or a killed writer would, and lengths that lie. */
export function damage(dump: Survey, bytes: Buffer, { below, pick }: Random) {
  const at = below(bytes.length);
  const [from, to] = pick(dump.records);
  const inPlace = (change: () => unknown) => () => (change(), bytes);
  return pick([
    () => bytes.subarray(0, at),
    () => Buffer.concat([bytes.subarray(0, at), bytes.subarray(at + 1 + below(100))]),
    () => Buffer.concat([bytes.subarray(0, from), bytes.subarray(to)]),
    () => Buffer.concat([bytes.subarray(0, to), bytes.subarray(from)]),
    () => Buffer.concat([bytes, bytes.subarray(pick([0, from]))]),
    inPlace(() => (bytes[at] = below(256))),
    inPlace(() => (bytes[from] = pick([1, 2, 4, 5, 0x0c, 0x1c, 0x2c]))),
    inPlace(() => bytes.fill(pick([0, 255]), at, Math.min(bytes.length, at + below(512)))),
    inPlace(() => bytes.writeUInt32BE(pick(EXTREMES), from + 5)),
    inPlace(() => bytes.writeUInt32BE(pick(EXTREMES), pick(dump.lengths))),
  ])();
}
