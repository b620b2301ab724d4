import { Refusal } from '../../heap/refusal';

/** Where an exported query goes: a download in a browser, a file under Node. */
export interface CsvDestination {
  /** `isFirst` comes again if the query had to start over, and what was written is then void. */
  write(text: string, isFirst: boolean): Promise<void> | void;
  /** Makes the file appear, and says where it is. */
  finish(): Promise<string>;
  discard(): Promise<void> | void;
}

/** Without one, Excel reads UTF-8 as the local code page. */
export const BYTE_ORDER_MARK = '\uFEFF';

/** A bare name, so that a query's rows can land nowhere else and as nothing that runs. */
export function checkedCsvName(file: string): string {
  if (/^[\p{L}\p{N}_][\p{L}\p{N}_ .+=()-]{0,150}\.csv$/iu.test(file)) return file;
  throw new Refusal('file must be a plain file name that ends in .csv, with no folder, such as strings.csv.');
}
