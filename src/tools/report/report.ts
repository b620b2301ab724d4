import type { Visibility } from '../../heap/obj';
import { isRefusal } from '../../heap/refusal';
import type { RecordLog } from '../../investigation/record-log';
import type { Task } from '../../index/task';
import type { OpenDump } from '../dumps/open-dump';
import { textsForReport } from '../written-text';
import { heading, paragraph, type Block } from './blocks';
import { toHtml } from './html';
import { toMarkdown } from './markdown';
import { SECTIONS, type Reading } from './sections';

export interface ReportSource {
  fileName: string;
  /** Whose notes and verdicts to take from `records`. */
  identity: string;
  ask: OpenDump['ask'];
  records: RecordLog;
}

export interface ReportOptions extends Task {
  format: 'html' | 'markdown';
  /** Default `none`: no string, map key or thread name from the heap. */
  values?: Visibility;
}

const ABOUT_VALUES: Record<Visibility, string> = {
  none: 'It leaves out the heap’s values: strings, map keys and thread names. Notes and verdicts are in their authors’ words, with any string that they quote hidden, unless it is a plain word.',
  masked: 'It includes values from the heap, with likely credentials masked.',
  all: 'It includes values from the heap, unmasked.',
};

/** What a dump shows and what was recorded about it, to attach to a ticket. */
export async function writeReport(source: ReportSource, options: ReportOptions): Promise<string> {
  const { format, values = 'none', signal, onProgress } = options;
  const reading: Reading = {
    ...source,
    textsOf: (writings) =>
      textsForReport(writings, values, (question, args) =>
        source.ask(question, args, { signal, visibility: 'masked' }),
      ),
    ask: (question, args) => source.ask(question, args, { signal, visibility: values }),
  };
  const title = `Heap report: ${source.fileName}`;
  const blocks: Block[] = [heading(1, title)];
  for (const [done, { name, write }] of SECTIONS.entries()) {
    onProgress?.(done / SECTIONS.length);
    // A section that fails on an odd heap says so, and the others are still written.
    const written = await write(reading).catch((error: unknown) => {
      signal?.throwIfAborted();
      const cause = isRefusal(error) ? ` ${error.message}` : '';
      return [paragraph(`This section could not be written.${cause}`, 'warning')];
    });
    if (written.length > 0) blocks.push(heading(2, name), ...written);
  }
  blocks.push(
    paragraph(`Written by Holdfast. ${ABOUT_VALUES[values]} Sizes are in powers of 1,000.`, 'muted'),
  );
  return format === 'html' ? toHtml(title, blocks) : toMarkdown(blocks);
}
