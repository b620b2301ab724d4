import type { ClassRecord, FieldRecord, FrameRecord } from '../index/model';
import type { MappedClass, MappedField, Mapping } from './mapping';
import { isSecretName } from './masking/secret-names';
import { simpleName } from './obj';

export interface RestoredNames {
  classes: ClassRecord[];
  /** Undefined unless it was applied. */
  mapping: Mapping | undefined;
  warnings: string[];
}

/** Shares of the classes whose fields can be compared. Agents and instrumentation change a few. */
const MISFITS_TO_WARN = 0.05;
const MISFITS_TO_REFUSE = 0.5;
const ADVICE = 'Use the mapping.txt of the very build that was dumped.';

/** Copies of the classes under their original names. The index keeps the dump's, so another mapping needs no new index. */
export function restoreNames(classes: ClassRecord[], mapping: Mapping | undefined): RestoredNames {
  const unchanged = (...warnings: string[]) => ({ classes, mapping: undefined, warnings });
  if (!mapping) return unchanged();
  const renamed = classes.filter(({ name }) => renamesAnything(name, mapping.get(name)));
  if (renamed.length === 0) return unchanged(`The mapping renames none of this dump's classes. ${ADVICE}`);

  const comparable = renamed.filter(({ name }) => mapping.get(name)!.fields.size > 0);
  const misfits = comparable.filter((record) => !fits(record, mapping.get(record.name)!)).length;
  const share = misfits / Math.max(1, comparable.length);
  const finding = `${misfits} of the ${comparable.length} classes that could be checked have other fields than it says`;
  if (share >= MISFITS_TO_REFUSE)
    return unchanged(`The mapping does not fit this dump and was not applied: ${finding}. ${ADVICE}`);
  return {
    classes: classes.map((record) => restoreClass(record, mapping)),
    mapping,
    warnings:
      share >= MISFITS_TO_WARN
        ? [`The mapping fits badly, so some names may be wrong: ${finding}. ${ADVICE}`]
        : [],
  };
}

function renamesAnything(name: string, mapped: MappedClass | undefined): boolean {
  if (!mapped) return false;
  const members = [...mapped.fields, ...mapped.methods];
  return mapped.name !== name || members.some(([obfuscated, [original]]) => original.name !== obfuscated);
}

const PRIMITIVE = /^(?:boolean|char|float|double|byte|short|int|long)$/;
/** A dump does not say which class a reference field takes. */
const hasType = (field: FieldRecord, { type }: MappedField) =>
  field.type === (PRIMITIVE.test(type) ? type : 'object');

/** By name alone, because R8 turns enums into ints. A mapping may leave out the fields that it keeps. */
function fits({ fields, statics }: ClassRecord, mapped: MappedClass): boolean {
  const names = new Set([...fields, ...statics].map(({ name }) => name));
  return [...mapped.fields.keys()].every((name) => names.has(name));
}

/** No obfuscator can rename what is in `java.`, and none calls a field `password`. Renaming either would lift masking. */
function restoreClass(record: ClassRecord, mapping: Mapping): ClassRecord {
  if (record.name.startsWith('java.')) return record;
  const mapped = mapping.get(record.name);
  const restore = <Field extends FieldRecord>(field: Field): Field => {
    if (mapped?.fields.has(field.name) && isSecretName(field.name)) return field;
    const named = mapped?.fields.get(field.name) ?? [];
    const candidates = named.length > 1 ? named.filter((candidate) => hasType(field, candidate)) : named;
    return candidates.length > 0 ? { ...field, name: candidates.map(({ name }) => name).join('|') } : field;
  };
  const name = restoreClassName(record.name, mapping);
  return { ...record, name, fields: record.fields.map(restore), statics: record.statics.map(restore) };
}

/** Arrays of a class, and the lambdas that the JVM makes for it, are named after it. */
function restoreClassName(name: string, mapping: Mapping): string {
  const stemLength = name.search(/\[|\$\$Lambda|$/);
  const stem = name.slice(0, stemLength);
  return mapping.get(name)?.name ?? (mapping.get(stem)?.name ?? stem) + name.slice(stemLength);
}

/** An obfuscator replaces the file's name with `SourceFile`. */
const usualSourceFile = (className: string) => `${simpleName(className).split('$')[0]}.java`;

/** Several frames, innermost first, where calls were inlined into this one. */
export function restoreFrame(frame: FrameRecord, mapping: Mapping | undefined): FrameRecord[] {
  if (!mapping) return [frame];
  const className = restoreClassName(frame.className, mapping);
  const mapped = mapping.get(frame.className);
  const sourceFile = mapped ? (mapped.sourceFile ?? usualSourceFile(className)) : frame.sourceFile;
  const methods = mapped?.methods.get(frame.method) ?? [];
  const atLine = methods.filter(({ lines }) => lines && lines[0] <= frame.line && frame.line <= lines[1]);
  if (atLine.length === 0) {
    const names = new Set(methods.map(({ name }) => name).filter((name) => !name.includes('.')));
    return [{ ...frame, className, sourceFile, method: [...names].join('|') || frame.method }];
  }
  return atLine.map(({ name, lines, originalLines = lines }) => {
    const dot = name.lastIndexOf('.');
    const [first, last] = originalLines!;
    return {
      ...frame,
      className: dot < 0 ? className : name.slice(0, dot),
      method: name.slice(dot + 1),
      sourceFile: dot < 0 ? sourceFile : usualSourceFile(name.slice(0, dot)),
      line: Math.min(last, first + frame.line - lines![0]),
    };
  });
}
