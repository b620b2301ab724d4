import { expect, test } from 'vitest';
import { Notes } from '../../src/investigation/notes';
import { HprofBuilder } from '../support/hprof-builder';
import { startTools } from '../support/tools';

async function agentOn(dump) {
  const tools = startTools();
  const opened = await tools.open('a.hprof', dump);
  return { ...tools, ...tools.agent(), notes: new Notes(tools.records, opened.identity.value) };
}

test('a long string and a buffer can be read to their ends, as text', async () => {
  const dump = new HprofBuilder();
  const text = Array.from({ length: 900 }, (_, n) => `größe ${n} 世界`).join('\n');
  const [string, bytes] = [dump.string(text), dump.primitives('byte', Buffer.from(text))];
  dump.class('app.Main', { statics: { string, bytes } });
  const { call } = await agentOn(dump);
  for (const args of [{ object: string.hex }, { object: bytes.hex, asText: true }]) {
    expect((await call('describe_object', { object: args.object })).hint).toContain('collection_contents');
    let read = '';
    for (let offset = 0; offset !== undefined;) {
      const page = await call('collection_contents', { ...args, offset });
      read += page.text;
      offset = page.nextOffset;
    }
    expect(read).toBe(text);
  }
});

test('characters that hide or turn text backwards are spelled out', async () => {
  const dump = new HprofBuilder();
  const value = dump.instance('app.Value', { name: 'a\u202eb\u{e0041}\u{1f469}\u200d\u{1f4bb}' });
  dump.class('app.Main', { statics: { map: dump.hashMap({ 'k\u202e': value }) } });
  const { result, call } = await agentOn(dump);
  const { content } = await result('describe_object', { object: value.hex });
  expect(content[0].text).toContain('"a\\u202eb\\udb40\\udc41\u{1f469}\u200d\u{1f4bb}"');
  const { steps } = await call('chain_from_gc_root', { object: value.hex });
  expect(steps.at(-1).reference).toBe('map["k\\u202e"]');
});

test('a search that finds no instance says where else to look', async () => {
  const dump = new HprofBuilder();
  const entry = dump.instance('app.Caches$Entry', { data: dump.primitives('byte', 50_000) });
  dump.class('app.Caches', { statics: { entry } });
  dump.instance('app.Receipt');
  const { call } = await agentOn(dump);
  for (const args of [{ className: 'Caches' }, { className: 'app.Caches', exactMatch: true }]) {
    const [holder] = (await call('find_objects', args)).classesWithoutInstances;
    expect(holder.classObjectOf).toBe('app.Caches');
    expect(holder.retainedBytes).toBeGreaterThan(50_000);
  }
  expect((await call('find_objects', { className: 'Receipt' })).hint).toContain('1 are garbage');
  expect((await call('find_objects', { className: 'Reciept' })).hint).toContain('Did you mean app.Receipt?');
  expect(Object.keys(await call('find_objects', { className: 'Caches$Entry' }))).toEqual([
    'total',
    'objects',
  ]);
});

test('a deep dominator tree spends its rows where the memory is', async () => {
  const dump = new HprofBuilder();
  const bush = (depth) =>
    dump.instance(
      'app.Twig',
      depth > 0 ? Object.fromEntries([...'abcdefghi'].map((name) => [name, bush(depth - 1)])) : {},
    );
  const buffer = dump.primitives('byte', 2_000_000);
  let top = buffer;
  for (let depth = 0; depth < 12; depth++) top = dump.instance('app.Wrapper', { inner: top });
  dump.class('app.Main', { statics: { top, bush: bush(4) } });
  const { result } = await agentOn(dump);
  expect((await result('dominator_tree', { maxDepth: 20 })).content[0].text).toContain(buffer.hex);
});

test('what the heap masks is masked in a note of the person’s, and the rest of the note is read', async () => {
  const dump = new HprofBuilder();
  const login = dump.instance('app.Login', {
    user: 'orchard',
    password: 'correct horse',
    secret: 'пароль',
    pin: dump.primitives(
      'char',
      [...'4711'].map((digit) => digit.charCodeAt(0)),
    ),
  });
  dump.class('app.Main', { statics: { login } });
  const { call, agent, notes } = await agentOn(dump);
  const text = 'orchard gets in with "correct horse", пароль or 4711. See ticket 947110.';
  await notes.write({ kind: 'overview' }, text, []).saved;

  const masked = 'orchard gets in with "[masked]", [masked] or [masked]. See ticket 947110.';
  expect((await call('read_notes')).notes).toEqual([{ place: 'overview', text: masked }]);
  expect((await agent({ visibility: 'all' }).call('read_notes')).notes[0].text).toBe(text);
  expect((await call('take_note', { place: 'overview', text: 'Mine.', replace: true })).kept).toBeDefined();
  expect(notes.at({ kind: 'overview' }).text).toContain(text);
});
