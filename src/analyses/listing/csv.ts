import Papa from 'papaparse';

export type CsvCell = string | number | bigint | boolean | null | undefined;

/** What a spreadsheet would run. A negative integer too long for a number arrives as text, and is harmless. */
const FORMULA = /^(?!-\d+$)(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;

/** Rows as CSV, with formulas defused. Every line is ended, so that the pages of a long table can be joined. */
export function toCsv(rows: readonly (readonly CsvCell[])[]): string {
  if (rows.length === 0) return '';
  // Text is always quoted: where the list separator is a semicolon, one in bare text would start a new cell.
  const quotes = (cell: unknown) => typeof cell === 'string';
  return `${Papa.unparse(rows as CsvCell[][], { escapeFormulae: FORMULA, quotes })}\r\n`;
}
