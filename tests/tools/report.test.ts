import { marked } from 'marked';
import { expect, test } from 'vitest';
import { Notes } from '../../src/investigation/notes';
import { Verdicts } from '../../src/investigation/verdicts';
import { writeReport } from '../../src/tools/report/report';
import { HprofBuilder } from '../support/hprof-builder';
import { startTools } from '../support/tools';

const KEY = 'tenant-<img src=x>';
const NOTE = 'See ![x](https://example.com/x.png)\n```\n<script>alert(1)</script>\n\npassword=hunter2hunter2';

async function investigation() {
  const built = new HprofBuilder();
  const pages = Array.from({ length: 10 }, () => built.primitives('byte', 10_000));
  const tenant = built.instance('app.<b>Tenant|[x](y)', { pages: built.arrayList(pages) });
  built.class('app.Main', { statics: { tenants: built.hashMap({ [KEY]: tenant }) } });
  const { open, records } = startTools();
  const dump = await open('shop.hprof', built);
  const identity = dump.identity.value;
  await new Notes(records, identity).write({ kind: 'overview' }, NOTE, []).saved;
  await new Verdicts(records, identity).set({
    address: tenant.hex,
    verdict: 'STUCK',
    reason: 'It was deleted in May.',
  });
  return { fileName: dump.fileName, identity, ask: dump.ask.bind(dump), records };
}

test.each(['html', 'markdown'] as const)(
  'a report in %s has every section, and map keys only when asked',
  async (format) => {
    const source = await investigation();
    const [plain, withValues] = await Promise.all(
      [undefined, 'masked' as const].map((values) => writeReport(source, { format, values })),
    );
    const html = (report) => (format === 'html' ? report : marked.parse(report));
    expect(html(plain).match(/(?<=<h2>)[^<]+/g)).toEqual([
      'Overview',
      'Suspects',
      'Leaks',
      'Largest classes',
      'Verdicts',
      'Notes',
    ]);
    expect(html(plain)).toMatch(
      /\.pages holds 100 kB[^]*Main\.tenants[^]*STUCK[^]*It was deleted in May[^]*alert\(1\)/,
    );
    expect(plain).not.toContain('tenant-');
    expect(withValues).toContain('tenant-');
    for (const report of [plain, withValues]) {
      expect(report).not.toContain('hunter2');
      expect(html(report)).not.toMatch(/<(script|img|b|a|link)\b/);
    }
  },
);

test('a section that fails leaves the others, and a cancelled report is not written', async () => {
  const source = await investigation();
  const ask = (question, ...rest) =>
    question === 'leakSuspects' ? Promise.reject(new TypeError(KEY)) : source.ask(question, ...rest);
  const report = await writeReport({ ...source, ask }, { format: 'markdown' });
  expect(report).toMatch(/## Suspects\n\n> This section could not be written\.\n\n## Leaks/);
  await expect(writeReport(source, { format: 'html', signal: AbortSignal.abort() })).rejects.toThrow(
    /abort/i,
  );
});
