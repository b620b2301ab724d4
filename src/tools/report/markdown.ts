import type { Block, Cell } from './blocks';

/** Markup, and what a tracker would make a formula, a mention or a link of. */
const ACTIVE = /[\\`*_[\]<>|~&#$@]|:(?=\/\/)|(?<=www)\.|^[-+=]|(?<=^\d+)[.)](?= )/gi;

const escaped = (text: string) => text.replace(/\s+/g, ' ').trim().replace(ACTIVE, '\\$&');

export const toMarkdown = (blocks: Block[]): string => `${blocks.map(blockMarkdown).join('\n\n')}\n`;

function blockMarkdown(block: Block): string {
  switch (block.kind) {
    case 'heading':
      return `${'#'.repeat(block.level)} ${escaped(block.text)}`;
    case 'paragraph':
      return (block.tone === 'warning' ? '> ' : '') + escaped(block.text);
    case 'lines': {
      // Longer than any run of backticks inside, so that nothing there can end the block.
      const longest = (block.text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
      const fence = '`'.repeat(longest + 1);
      return `${fence}text\n${block.text}\n${fence}`;
    }
    case 'table': {
      const textOf = (cell: Cell) => escaped(typeof cell === 'string' ? cell : cell.amount);
      const rule = block.titles.map((_, column) =>
        typeof block.rows[0]?.[column] === 'object' ? '--:' : '---',
      );
      const rows = [block.titles.map(escaped), rule, ...block.rows.map((row) => row.map(textOf))];
      return rows.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
    }
  }
}
