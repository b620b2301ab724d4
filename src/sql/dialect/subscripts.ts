import type { Heap } from '../../heap/heap';
import type { ClassRecord } from '../../index/model';
import { SqlProblem, type Span } from '../model';
import { quoteText } from '../quoting';
import { closestTo, didYouMean } from '../suggest';
import { CLASS, instanceCounts, KIND_BY_TYPE, type Kind } from '../tables';
import { ANY_KIND, Guess, type Reading } from './guesses';
import { at, type Output } from './output';
import type { Scope } from './scope';
import type { Term } from './terms';
import type { Node } from './tokens';

const VIRTUAL_KEYS = new Map<string, Kind>([
  ['@shallow', 'long'],
  ['@retained', 'long'],
  ['@class', 'object'],
  ['@className', 'text'],
  ['@super', 'object'],
  ['@classLoader', 'object'],
]);

/** `a.b`, `table.[0]` and `table[0].key`, as steps. */
export const pathIn = (key: string): string[] => key.split(/[.[\]]+/).filter(Boolean);

interface Subscript extends Span {
  base: Term;
  key: Node[];
  form: 'brackets' | 'getField' | 'getStaticField';
}

/** `base[key]`. Its type is what its user wants, or else a guess that running the query puts right. */
export function subscriptTerm(scope: Scope, { base, key, form, from, to }: Subscript): Term {
  const text = scope.sql.slice(from, to);
  const [literal] = key.length === 1 && (key[0].type === 'text' || key[0].type === 'number') ? [key[0]] : [];
  const path = literal && (literal.type === 'text' ? pathIn(literal.value) : [String(Number(literal.value))]);
  const isStatic = form === 'getStaticField';
  const keyText = scope.sql.slice(key[0].from, key.at(-1)!.to);
  const identity = `${base.identity}${isStatic ? '::' : ''}[${keyText}]`;

  function render(wanted?: Kind): Output {
    const { guesses, groupable } = scope;
    if (!wanted) groupable?.add(identity);
    else if (groupable?.has(identity))
      return wanted === 'text' ? ['heap$toString(', render(), ')'] : render();
    const place = guesses.siteFor(`${wanted} ${identity}`, () => {
      const likely = path ? likelyKinds(scope, base, path, isStatic, literal) : ANY_KIND;
      const options: Reading[] = wanted ? [wanted] : likely;
      return { path, isStatic, text, guess: new Guess(options), seen: wanted ? undefined : new Set() };
    });
    const reading = guesses.sites[place].guess.chosen;
    if (reading === 'native') {
      const native = [base.render(), '[', scope.inner(key), ']'];
      return wanted === 'text' ? ['heap$toString(', native, ')'] : native;
    }
    const object = [form === 'brackets' ? 'heap$subscripted(' : 'heap$id(', base.render('object'), ')'];
    const ownKey = path ? [] : [', CAST(', scope.inner(key), 'AS VARCHAR)'];
    return readingCall(at({ from, to }, ''), reading, place, [object, ownKey]);
  }
  return { from, to, identity, render, isValue: true, isTyped: true };
}

/** Reads a site's value from an object's number. */
export function readingCall(start: Output, kind: Kind, site: number, object: Output): Output {
  const call = (udf: string) => [`heap$read_${udf}(${site},`, object, ')'];
  if (kind === 'object') return [start, 'heap$ref(', call('int'), ')'];
  return kind === 'boolean' ? [start, 'CAST(', call('int'), 'AS BOOLEAN)'] : [start, call(kind)];
}

/** Most likely first, going by the fields of that name in the tables that the query reads, and then in the dump. */
function likelyKinds(scope: Scope, base: Term, path: string[], isStatic: boolean, span: Span): Kind[] {
  const { heap, tables } = scope;
  const name = path.at(-1) ?? '';
  if (VIRTUAL_KEYS.has(name)) return [VIRTUAL_KEYS.get(name)!];
  if (/^-?\d+$/.test(name)) return ANY_KIND;
  const ofClasses =
    base.identity.endsWith("['@class']") || tables.some(({ className }) => className === CLASS);
  const near = path.length === 1 && base.identity.endsWith('this') ? tables.flatMap((it) => it.classes) : [];
  const kinds = [
    ...(name === 'name' && ofClasses && !isStatic ? ['text' as const] : []),
    ...(isStatic ? [] : [near, heap.classes.all].flatMap((classes) => kindsDeclared(heap, classes, name))),
    ...heap.classes.all.flatMap(({ statics }) =>
      statics.filter((field) => field.name === name).map(({ type }) => KIND_BY_TYPE[type]),
    ),
  ];
  if (kinds.length === 0 && name !== 'name') warnOfUnknown(scope, name, span);
  return [...new Set([...kinds, ...ANY_KIND])];
}

function kindsDeclared(heap: Heap, classes: readonly ClassRecord[], name: string): Kind[] {
  const counts = instanceCounts(heap);
  const typeIn = heap.classes.inherited(({ fields }) => fields.find((field) => field.name === name)?.type);
  const instancesByKind = new Map<Kind, number>();
  for (const { id } of classes) {
    const type = typeIn(id);
    if (type)
      instancesByKind.set(KIND_BY_TYPE[type], (instancesByKind.get(KIND_BY_TYPE[type]) ?? 0) + counts[id]);
  }
  return [...instancesByKind].sort((a, b) => b[1] - a[1]).map(([kind]) => kind);
}

/** A missing field is null, so a slip would otherwise pass for an answer. */
function warnOfUnknown({ heap, tables, warnings }: Scope, name: string, span: Span): void {
  const advice = (names: Iterable<string>) => didYouMean(closestTo(name, names).map(quoteText));
  if (name.startsWith('@')) {
    const keys = [...VIRTUAL_KEYS.keys()];
    throw new SqlProblem(
      `There is no key ${name}. The virtual keys are ${keys.join(', ')}.${advice(keys)}`,
      span,
    );
  }
  const columns = tables.flatMap((table) => table.columns.map((column) => column.name));
  const everyField = heap.classes.all.flatMap(({ fields, statics }) =>
    [...fields, ...statics].map((it) => it.name),
  );
  const suggestion = advice(columns) || advice(new Set(everyField));
  warnings.add(
    `No class in this dump has a field ${quoteText(name)}, so on an object it is null.${suggestion}`,
  );
}
