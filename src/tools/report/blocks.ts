/** All of it is plain text, whoever wrote it. Each format escapes it in its own way. */
export type Block =
  | { kind: 'heading'; level: 1 | 2 | 3; text: string }
  | { kind: 'paragraph'; text: string; tone?: 'lead' | 'warning' | 'muted' }
  /** Lines whose breaks and indentation matter: a chain, a stack, a note. */
  | { kind: 'lines'; text: string }
  | { kind: 'table'; titles: string[]; rows: Cell[][] };

/** An amount is aligned right, with a bar if it has a share. */
export type Cell = string | { amount: string; share?: number };

export const heading = (level: 1 | 2 | 3, text: string): Block => ({ kind: 'heading', level, text });
export const paragraph = (text: string, tone?: 'lead' | 'warning' | 'muted'): Block => ({
  kind: 'paragraph',
  text,
  tone,
});
export const lines = (texts: string[]): Block => ({ kind: 'lines', text: texts.join('\n') });
export const table = (titles: string[], rows: Cell[][]): Block => ({ kind: 'table', titles, rows });
