import { formatBytes, formatCount, plural } from '../../heap/wording';
import { checkpoint } from '../../index/task';
import { holdingField } from '../holders/holding-field';
import { sumOf } from '../listing/sum';
import { columnsOf, type Inspection } from './inspection';

const STALE = '(collected: the entry is stale)';

export const threadLocals: Inspection = {
  title: 'Thread locals',
  about: 'Each thread’s ThreadLocal values, with the field that declares the ThreadLocal.',
  columns: columnsOf({
    thread: ['Thread', 'object'],
    threadLocal: ['ThreadLocal', 'text'],
    value: ['Value', 'object'],
    retainedBytes: ['Retained', 'bytes'],
  }),
  async run(heap, task) {
    const { index, reader, classes } = heap;
    const nameByKey = new Map<number | undefined, string>([[undefined, STALE]]);
    const rows = [];
    for (const { object: thread } of index.threads) {
      for (const map of ['threadLocals', 'inheritableThreadLocals']) {
        const table = reader.follow(thread, `java.lang.Thread#${map}.table`);
        for (const entry of table === undefined ? [] : reader.targetsOf(table)) {
          const [key, value] = ['referent', 'value'].map((field) => reader.reference(entry, field));
          if (!nameByKey.has(key)) {
            const field = index.strengthOf(key!) === 'strong' ? holdingField(heap, key!)?.field : undefined;
            nameByKey.set(key, field ?? classes.of(key!).name);
          }
          rows.push({
            thread,
            threadLocal: nameByKey.get(key),
            value,
            retainedBytes: index.retainedBytesOf(entry),
          });
          await checkpoint(task);
        }
      }
    }
    const stale = formatCount(rows.filter(({ threadLocal }) => threadLocal === STALE).length);
    const bytes = formatBytes(sumOf(rows, (row) => row.retainedBytes));
    return {
      summary: `${plural(rows.length, 'entry', 'entries')} with ${bytes}. Stale: ${stale}.`,
      rows: rows.sort((a, b) => b.retainedBytes - a.retainedBytes),
    };
  },
};
