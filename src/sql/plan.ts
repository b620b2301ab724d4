import type { Statement } from './dialect/translate';

interface Operator {
  name: string;
  children: Operator[];
  extra_info: Record<string, string | string[]>;
}

/** The engine's plan as an indented outline, in which the dialect's workings read as what the query wrote. */
export function outlineOf(json: string, { tables, guesses }: Statement): string {
  const readable = (text: string) =>
    text
      .replace(
        /"?heap\$read_\w+"?\((\d+), /g,
        (_, site: string) => `${guesses.sites[Number(site)].text} of (`,
      )
      .replace(/"?heap\$member"?\((\d+), /g, (_, table: string) => `${tables[Number(table)].name} row (`)
      .replace(/"heap\$(?:call_)?(\w+)"|heap\$(?:call_)?/g, '$1')
      .replace(/make_timestamp_ns/g, 'reference')
      .replace(/ [+-] \d{16}\b/g, '');
  const linesOf = ({ name, children, extra_info }: Operator, indent: string): string[] => {
    const details = Object.entries(extra_info).map(([key, value]) => `${key}: ${[value].flat().join(', ')}`);
    const line = `${indent}${name.trim()}  ${readable(details.filter((it) => !it.endsWith(': ')).join('; '))}`;
    return [line.trimEnd(), ...children.flatMap((child) => linesOf(child, `${indent}  `))];
  };
  const scans = tables.map(({ name, rows }) => `${name}: RANGE of ${rows} rows`);
  return [...(JSON.parse(json) as Operator[]).flatMap((root) => linesOf(root, '')), ...scans].join('\n');
}
