import type { Block, Cell } from './blocks';

const STYLE = `
:root { color-scheme: light dark; --muted: light-dark(#59636e, #9ba7b3); --border: light-dark(#dde1e5, #2f373f) }
body { max-width: 920px; margin: 32px auto; padding: 0 20px; font: 14px/1.5 system-ui, sans-serif; overflow-wrap: anywhere;
  background: light-dark(#fff, #14181c); color: light-dark(#1b2127, #dfe5ea) }
h1 { font-size: 22px } h2 { margin-top: 32px; font-size: 17px } h3 { margin: 22px 0 0; font-size: 15px }
.lead { font-size: 17px } .muted, th { color: var(--muted) }
.warning { padding: 8px 12px; border-left: 3px solid #e9a23b; background: #e9a23b20 }
pre { padding: 10px 12px; border: 1px solid var(--border); border-radius: 6px; font-size: 12px; white-space: pre-wrap }
table { width: 100%; margin: 10px 0; border-collapse: collapse }
th, td { padding: 3px 8px; border-bottom: 1px solid var(--border); text-align: left; font-weight: 400 }
.amount { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums }
.bar { display: inline-block; width: 90px; height: 7px; margin-left: 8px; background: linear-gradient(to right, #2fa79b var(--share), var(--border) 0) }`;

const escaped = (text: string) => text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

/** One file that loads nothing and runs nothing, which its own policy enforces. */
export function toHtml(title: string, blocks: Block[]): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width">
<title>${escaped(title)}</title>
<style>${STYLE}
</style>
<main>
${blocks.map(blockHtml).join('\n')}
</main>
</html>
`;
}

function blockHtml(block: Block): string {
  switch (block.kind) {
    case 'heading':
      return `<h${block.level}>${escaped(block.text)}</h${block.level}>`;
    case 'paragraph':
      return `<p${block.tone ? ` class="${block.tone}"` : ''}>${escaped(block.text)}</p>`;
    case 'lines':
      return `<pre>${escaped(block.text)}</pre>`;
    case 'table': {
      const titles = block.titles.map(
        (title, column) =>
          `<th${typeof block.rows[0]?.[column] === 'object' ? ' class="amount"' : ''}>${escaped(title)}`,
      );
      const rows = [titles, ...block.rows.map((row) => row.map(cellHtml))];
      return `<table>\n${rows.map((cells) => `<tr>${cells.join('')}`).join('\n')}\n</table>`;
    }
  }
}

function cellHtml(cell: Cell): string {
  if (typeof cell === 'string') return `<td>${escaped(cell)}`;
  const bar =
    cell.share === undefined
      ? ''
      : `<span class="bar" style="--share:${(100 * cell.share).toFixed(1)}%"></span>`;
  return `<td class="amount">${escaped(cell.amount)}${bar}`;
}
