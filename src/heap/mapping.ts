import { Refusal } from './refusal';

/** An R8 or ProGuard `mapping.txt`, by obfuscated class name. */
export type Mapping = Map<string, MappedClass>;

export interface MappedClass {
  name: string;
  /** R8 records it, when it is not the outermost class's name and `.java`. */
  sourceFile?: string;
  /** By obfuscated name. Fields of different types may share one. */
  fields: Map<string, MappedField[]>;
  /** By obfuscated name, in file order, where an inlined method comes before its caller. */
  methods: Map<string, MappedMethod[]>;
}

export interface MappedField {
  name: string;
  /** As Java writes it, with original names. */
  type: string;
}

export interface MappedMethod {
  /** Qualified, when it was inlined from another class. */
  name: string;
  lines: LineRange | undefined;
  originalLines: LineRange | undefined;
}

type LineRange = [first: number, last: number];

const CLASS_LINE = /^(\S+) -> (\S+):$/;
const SOURCE_FILE = /^# \{"id":"sourceFile","fileName":"([^"]+)"/;
const FIELD_LINE = /^(\S+) ([^\s(]+) -> (\S+)$/;
const METHOD_LINE = /^(?:(\d+):(\d+):)?\S+ ([^\s(]+)\([^)]*\)(?::(\d+)(?::(\d+))?)? -> (\S+)$/;
/** Longer than any descriptor that a class file can hold, so such a line is not part of a mapping. */
const LONGEST_LINE = 200_000;

export function parseMapping(text: string): Mapping {
  const mapping: Mapping = new Map();
  let current: MappedClass | undefined;
  let lineNumber = 0;
  for (const rawLine of text.split(/\r\n?|\n/)) {
    lineNumber++;
    // A byte-order mark counts as white space.
    const line = rawLine.trim();
    if (current && line.startsWith('#')) current.sourceFile ??= SOURCE_FILE.exec(line)?.[1];
    if (line === '' || line.startsWith('#')) continue;
    const [, name, obfuscated] = (line.length <= LONGEST_LINE && CLASS_LINE.exec(line)) || [];
    if (name && obfuscated) {
      current = { name, fields: new Map(), methods: new Map() };
      mapping.set(obfuscated, current);
    } else if (!current || line.length > LONGEST_LINE || !addMember(current, line)) {
      throw new Refusal(
        `This is not an R8 or ProGuard mapping: line ${lineNumber} is not a class ("com.example.Name -> a.b:") ` +
          'or one of its members. Use the whole mapping.txt of the build that was dumped.',
      );
    }
  }
  if (mapping.size === 0)
    throw new Refusal('The mapping names no classes. Use the mapping.txt of the build that was dumped.');
  return mapping;
}

function addMember(owner: MappedClass, line: string): boolean {
  if (!line.includes('(')) {
    const [, type, name, obfuscated] = FIELD_LINE.exec(line) ?? [];
    if (!type || !name || !obfuscated) return false;
    // R8 qualifies a field that it moved here from another class.
    append(owner.fields, obfuscated, { type, name: name.slice(name.lastIndexOf('.') + 1) });
    return true;
  }
  const [, first, last, name, originalFirst, originalLast, obfuscated] = METHOD_LINE.exec(line) ?? [];
  if (!name || !obfuscated) return false;
  append(owner.methods, obfuscated, {
    name,
    lines: first ? [Number(first), Number(last)] : undefined,
    originalLines: originalFirst ? [Number(originalFirst), Number(originalLast ?? originalFirst)] : undefined,
  });
  return true;
}

function append<Member>(members: Map<string, Member[]>, name: string, member: Member): void {
  const others = members.get(name);
  if (others) others.push(member);
  else members.set(name, [member]);
}
