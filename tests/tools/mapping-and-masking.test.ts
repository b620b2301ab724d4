import { expect, test } from 'vitest';
import { HprofBuilder } from '../support/hprof-builder';
import { startTools } from '../support/tools';

const SECRET = 'plum-Orchard-quince';
const PIN = 73519046;
const path = 'heap.hprof';

async function start(holderOf) {
  const dump = new HprofBuilder();
  const holder = holderOf(dump);
  dump.class('app.Main', { statics: { holder } });
  const { open, agent } = startTools();
  await open(path, dump);
  const shows = async ({ call }) =>
    new RegExp(`${SECRET}|${PIN}`).test(
      JSON.stringify(await call('describe_object', { object: holder.hex })),
    );
  return { masked: agent(), insider: agent({ visibility: 'all' }), shows };
}

test.each([
  ['a field', 'app.Login', { password: SECRET }, 'app.Login -> app.Login:\n  java.lang.String x -> password'],
  ['a number', 'app.Card', { pin: PIN }, 'app.Card -> app.Card:\n  int x -> pin'],
  ['a class', 'app.Password', { value: SECRET }, 'app.Plain -> app.Password:'],
  [
    'the name in a pair',
    'app.Header',
    { name: 'Authorization', value: SECRET },
    'app.Header -> app.Header:\n  java.lang.String x -> name',
  ],
  ['String', 'app.Login', { password: SECRET }, 'java.lang.StringBuffer -> java.lang.String:'],
])('renaming %s unmasks nothing', async (_, className, fields, mapping) => {
  const { masked, insider, shows } = await start((dump) => dump.instance(className, fields));
  await masked.call('open_heap_dump', { path, mapping });
  expect([await shows(masked), await shows(insider)]).toEqual([false, true]);
});

test('only a connection that sees everything can give up a mapping that names a credential', async () => {
  const { masked, insider, shows } = await start((dump) => dump.instance('a.b', { c: SECRET }));
  const naming = (field) => ({ path, mapping: `app.Login -> a.b:\n  java.lang.String ${field} -> c` });
  await masked.call('open_heap_dump', naming('password'));
  await masked.call('open_heap_dump', naming('dbPassword'));
  expect(await masked.refusal('open_heap_dump', naming('colour'))).toContain('would unmask');
  expect(await shows(masked)).toBe(false);
  await insider.call('open_heap_dump', naming('colour'));
  expect(await shows(masked)).toBe(true);
});

test('an agent is told of a mapping that does not fit', async () => {
  const { masked } = await start((dump) => dump.instance('a.b'));
  const { warnings } = await masked.call('open_heap_dump', { path, mapping: 'other.Thing -> x.y:' });
  expect(warnings).toEqual([expect.stringContaining('renames none')]);
});
