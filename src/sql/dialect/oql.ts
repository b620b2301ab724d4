import { quoteText, tableInSql } from '../quoting';

/** What gives a query in Eclipse MAT's OQL away. */
const OQL = [
  /\.@\w|\s@[a-z]/,
  /\b(?:SELECT|FROM)\s+(?:DISTINCT\s+)?OBJECTS\s+[\w("]/i,
  /\bFROM\s+INSTANCEOF\s+[\w"]/i,
  /\bAS\s+RETAINED\s+SET\b/i,
  /\b(?:classof|dominatorof|inbounds|outbounds|toHex)\s*\(/,
  /\bFROM\s+"[^"]*(?:\.\*|\\\.)[^"]*"/i,
];

const ATTRIBUTES: Record<string, string> = {
  retainedHeapSize: 'retainedSize',
  usedHeapSize: 'shallowSize',
  objectAddress: 'getAddress',
  objectId: 'getId',
  length: 'length',
  displayName: 'toString',
  technicalName: 'toString',
  clazz: 'getClass',
  class: 'getClass',
};

const QUERY =
  /^\s*SELECT\s+(?<distinct>DISTINCT\s+)?(?<retained>AS\s+RETAINED\s+SET\s+)?(?:OBJECTS\s+)?(?<items>\S[^]*?)\sFROM\s+(?<objects>OBJECTS\s+)?(?<below>INSTANCEOF\s+)?(?<source>"[^"]*"|\([^]*\)(?=\s*(?:\w+\s*)?(?:WHERE\b|$))|[\w.$[\]]+)(?:\s+(?!WHERE\b)(?<alias>\w+))?(?:\s+WHERE\s(?<condition>[^]*))?\s*$/i;

/** The patterns here backtrack, and nobody writes more OQL than this. */
const LONGEST_OQL = 2000;

/** For a query that failed: what to write instead, if it looks like OQL. */
export function adviceOnOql(query: string, isCertain: boolean): string | undefined {
  if (query.length > LONGEST_OQL) return undefined;
  const code = query.replace(/'[^']*'/g, "''");
  if (!isCertain && !OQL.some((sign) => sign.test(code))) return undefined;
  const sql = sqlFor(query.replace(/;\s*$/, ''));
  return sql
    ? `This looks like Eclipse MAT's OQL, and Holdfast speaks SQL. In SQL it is:\n${sql}`
    : undefined;
}

function sqlFor(oql: string): string | undefined {
  const parts = QUERY.exec(oql)?.groups;
  if (!parts) return undefined;
  const { distinct, retained, items, below, source, alias = 't', condition } = parts;
  const translate = (text: string) => expression(text.trim(), alias);
  const conditions = condition ? [translate(condition)] : [];
  let table = tableInSql(source, below !== undefined);
  if (source.startsWith('(')) {
    table = `(${sqlFor(source.slice(1, -1)) ?? source.slice(1, -1)})`;
  } else if (source.startsWith('"')) {
    table = 'instanceof.java.lang.Object';
    conditions.unshift(`regexp_full_match(getType(${alias}.this), ${quoteText(source.slice(1, -1))})`);
  } else if (/^0x/i.test(source)) {
    table = `(SELECT getReference(${quoteText(source)}) AS this)`;
  }
  const where = conditions
    .map((it) => (conditions.length > 1 && /\bOR\b/i.test(it) ? `(${it})` : it))
    .join(' AND ');
  const rest = `${table} ${alias}${retained ? `, LATERAL TABLE(getRetainedSet(${translate(items.replace('*', alias))})) r` : ''}`;
  const selected = retained ? 'DISTINCT r.this' : `${distinct ? 'DISTINCT ' : ''}${translate(items)}`;
  return `SELECT ${selected} FROM ${rest}${where && ` WHERE ${where}`}`;
}

function expression(oql: string, alias: string): string {
  // Text is put aside, so that nothing in it is taken for a name.
  const texts: string[] = [];
  const code = oql.replace(/(\bAS\s+)?"([^"]*)"|'[^']*'/gi, (whole, as?: string, text?: string) => {
    return `\0${texts.push(as || text === undefined ? whole : quoteText(text)) - 1}\0`;
  });
  const path = new RegExp(
    `(?<![\\w.])(?:${alias}\\b(?!\\()|(?=@\\w))((?:\\.?@\\w+|\\.\\w+(?:\\(\\))?)*)`,
    'g',
  );
  return code
    .replace(path, (_, steps: string) =>
      (steps.match(/@?\w+(?:\(\))?/g) ?? []).reduce(follow, `${alias}.this`),
    )
    .replace(
      /\b(inbounds|outbounds)\(([^()]*)\)(?:\.@?length|\.size\(\))?/g,
      (_, way: string, object: string) => {
        const references = way === 'inbounds' ? 'getInboundReferences' : 'getOutboundReferences';
        return `(SELECT COUNT(*) FROM TABLE(${references}(${object})))`;
      },
    )
    .replace(/\bclassof\(/g, 'getClass(')
    .replace(/\bdominatorof\(/g, 'getDominator(')
    .replace(/\btoHex\(getAddress\(([^()]*)\)\)/g, 'getHexAddress($1)')
    .replace(/(\S+)\s+(NOT\s+)?LIKE\s+(\0\d+\0)/gi, '$2regexp_full_match(toString($1), $3)')
    .replace(/!=\s*null\b/gi, 'IS NOT NULL')
    .replace(/=\s*null\b/gi, 'IS NULL')
    .replace(/\b(\d+)L\b/g, '$1')
    .replace(/\0(\d+)\0/g, (_, place: string) => texts[Number(place)]);
}

function follow(object: string, step: string): string {
  if (step === 'this') return object;
  if (step === 'toString()' || step === 'size()')
    return `${step === 'size()' ? 'getSize' : 'toString'}(${object})`;
  const attribute = step.startsWith('@') && ATTRIBUTES[step.slice(1)];
  return attribute ? `${attribute}(${object})` : `${object}[${quoteText(step.replace(/^@name$/, 'name'))}]`;
}
