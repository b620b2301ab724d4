import { HIDDEN } from '../../heap/obj';
import { plural } from '../../heap/wording';
import { checkpoint } from '../../index/task';
import { columnsOf, type Inspection } from './inspection';

/** Android keeps most properties in the defaults of its defaults. */
const DEEPEST_DEFAULTS = 4;

export const systemProperties: Inspection = {
  title: 'System properties',
  about: 'What System.getProperties() held: versions, paths and -D options.',
  columns: columnsOf({ key: ['Name', 'value'], value: ['Value', 'value'] }),
  async run({ reader, collections, values }, task) {
    reader.requireFile();
    const label = (held: unknown) => (typeof held === 'number' ? values.labelOf(held) : undefined);
    const rows: { key: string; value: string }[] = [];
    let properties =
      reader.staticReference('java.lang.System', 'props') ??
      reader.staticReference('java.lang.System', 'systemProperties');
    for (let depth = 0; properties !== undefined && depth < DEEPEST_DEFAULTS; depth++) {
      const overridden = new Set(rows.map(({ key }) => key).filter((key) => key !== HIDDEN));
      for (const entry of collections.open(properties)?.entries() ?? []) {
        const key = label(entry.key) ?? HIDDEN;
        if (!overridden.has(key)) rows.push({ key, value: label(entry.value) ?? HIDDEN });
        await checkpoint(task);
      }
      properties = reader.reference(properties, 'defaults');
    }
    const summary =
      rows.length > 0
        ? `${plural(rows.length, 'property', 'properties')}.`
        : 'The dump has no system properties.';
    return { summary, rows: rows.sort((a, b) => a.key.localeCompare(b.key)) };
  },
};
