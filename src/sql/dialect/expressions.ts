import { SqlProblem } from '../model';
import { words } from '../quoting';
import { at, type Output } from './output';
import type { Scope } from './scope';
import { identityOf, termsOf, type Term } from './terms';
import { spanOf, type Node } from './tokens';

const ARITHMETIC = words('+ - * / % ::');
const COMPARISONS = words('= <> != < <= > >= IN BETWEEN');
const MATCHES = words('LIKE ILIKE SIMILAR');
export const TEXT_TYPES = words('VARCHAR CHAR CHARACTER TEXT STRING');

/** The engine would take these for timestamps, which is how it holds references, and find them all unequal. */
const LIKE_A_DATE = /^\(?'?\d+[-/]\d+[-/]\d/;

/** Translates a run of expressions and keywords. The engine parses them, so only neighbours matter here. */
export function expressions(scope: Scope, nodes: Node[]): Output {
  return joinTerms(scope, termsOf(scope, nodes));
}

export function joinTerms(scope: Scope, terms: Term[]): Output {
  const keyAt = (place: number) => terms[place]?.token?.key ?? '';
  return terms.map((term, place) => {
    const [before, after] = [keyAt(place - 1), keyAt(place + 1)];
    const operator = place + (after === 'NOT' ? 2 : 1);
    if (before === 'TO' && keyAt(place - 2) === 'SIMILAR') return ['heap$similar(', term.render('text'), ')'];
    if (before === '::') refuseInternalType(term.token);
    if (!term.isValue || term.isPlain) return term.render();
    if (after === '::' && TEXT_TYPES.has(keyAt(place + 2))) return asText(term);
    // `INTERVAL '1' DAY`, `f(x) OVER w` and `a + b` are each more than this one term.
    const isPart = terms[place - 1]?.isValue || terms[place + 1]?.isValue || ARITHMETIC.has(before);
    if (isPart || ARITHMETIC.has(after)) return term.render();
    if (before === '||' || after === '||' || MATCHES.has(keyAt(operator))) return asText(term);
    const others = [COMPARISONS.has(before) && place - 2, COMPARISONS.has(keyAt(operator)) && operator + 1];
    const meetsDate = others.some(
      (other) => other !== false && LIKE_A_DATE.test(terms[other]?.identity ?? ''),
    );
    return meetsDate ? notReference(term) : term.render();
  });
}

/** An argument as one term. */
export function wholeTerm(scope: Scope, nodes: Node[]): Term {
  const terms = termsOf(scope, nodes);
  if (terms.length === 1) return terms[0];
  const span = spanOf(nodes);
  const isPlain = terms.some(({ token }) => token?.key === '||');
  return {
    ...span,
    render: () => scope.inner(nodes),
    identity: identityOf(scope, span),
    isValue: true,
    isPlain,
  };
}

/** With a reference as its `toString`, and not as the engine would print it. */
export function asText(term: Term): Output {
  if (term.isTyped) return term.render('text');
  if (term.isPlain) return ['CAST(', term.render(), 'AS VARCHAR)'];
  return [at(term, 'heap$toString('), term.render(), ')'];
}

export const notReference = (term: Term): Output => [at(term, 'heap$not_reference('), term.render(), ')'];

export function refuseInternalType(type: Node | undefined): void {
  if (type?.key === 'TIMESTAMP_NS') throw new SqlProblem('Use TIMESTAMP: this type is not available.', type);
}
