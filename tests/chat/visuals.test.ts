import { expect, test } from 'vitest';
import { callsOf } from '../../src/chat/run/reply';
import { DATA } from '../../src/chat/visuals/catalog';
import { partsOf, startChat } from './chatting';
import { checkEvents, checkSurface } from './conformance';
import { call, type Turn } from './model-server';

const draw = (args: object): Turn => ({ calls: [['draw', args]] });
const SHAPES = {
  Summary: DATA.cards,
  Chart: DATA.table,
  Table: DATA.table,
  Chain: DATA.steps,
  Text: DATA.text,
  Markdown: DATA.text,
};

test('every kind of result draws by itself, from data that the window can read', async () => {
  const { ask, server, registry, sessions } = await startChat('ollama');
  const expected: [string, object, RegExp][] = [
    ['heap_overview', {}, /^Summary/],
    ['histogram', { groupBy: 'package' }, /^Chart Table/],
    ['dominator_tree', { object: registry.hex, maxDepth: 2 }, /^Chart Table/],
    ['find_objects', { className: 'NoSuchClass' }, /^Text$/],
    ['describe_object', { object: registry.hex }, /Summary Table$/],
    ['list_references', { object: sessions[0].hex, direction: 'outgoing' }, /^Table$/],
    ['chain_from_gc_root', { object: sessions[0].hex }, /Chain/],
    ['ways_held', { object: sessions[0].hex }, /Chain/],
    ['plan_fix', { object: sessions[0].hex }, /Summary Table/],
    ['leak_suspects', {}, /^Text Chain/],
    ['duplicate_strings', {}, /Table/],
    ['retained_set', { object: registry.hex }, /Chart Table/],
    ['sql_query', { sql: 'SELECT this, retainedSize(this) FROM shop.Session LIMIT 5' }, /^Chart Table/],
  ];
  server.script.push(...expected.map(([name, args]) => call(name, args)), { text: 'Done.' });
  const reply = await ask('Everything');
  callsOf([reply]).forEach(({ name, result }, at) => {
    expect(result!.failed, result!.text).toBe(false);
    const [, ...parts] = partsOf(reply, result!.ref!);
    expect(parts.map(({ component }) => component).join(' '), name).toMatch(expected[at][2]);
    for (const { component, data } of parts) SHAPES[component].parse(data);
  });
});

test('a drawing holds the stored figures, and takes the place of the usual one', async () => {
  const { ask, tools } = await startChat('ollama', [
    call('histogram', { limit: 5, sortBy: 'shallow' }),
    draw({ as: 'pie', title: 'Shares', label: 'className', values: ['shallow_bytes'], rows: 4 }),
    { text: 'There.' },
    draw({ as: 'line', result: 'r1', values: 'objects' }),
    draw({ as: 'markdown', text: '# Plan' }),
    { text: 'And there.' },
  ]);
  const first = await ask('Pie');
  const { rows } = await tools.agent().call('histogram', { limit: 5, sortBy: 'shallow' });
  const [root, chart] = partsOf(first, 'r1');
  expect([first.surfaces.size, root.title, chart.kind, chart.rows]).toEqual([1, 'Shares', 'pie', 4]);
  expect(chart.data.rows.map((row) => [row[chart.label].title, row[chart.values[0]]])).toEqual(
    rows.map((row) => [row.className, row.shallowBytes]),
  );
  const second = await ask('Line');
  expect(partsOf(second, 'drawing-1')).toMatchObject([{ source: 'r1' }, { kind: 'line' }, {}]);
  expect(partsOf(second, 'drawing-2')[1]).toMatchObject({ component: 'Markdown', data: '# Plan' });
});

test('a model cannot draw figures of its own', async () => {
  const { ask } = await startChat('ollama', [
    draw({ as: 'bar' }),
    call('histogram'),
    draw({ as: 'bar', data: [['shop.Session', 9e9]] }),
    draw({ as: 'bar', values: ['name'] }),
    draw({ as: 'bar', result: 'r7' }),
    { text: 'Sorry.' },
  ]);
  const reply = await ask('?');
  const refusals = callsOf([reply])
    .filter(({ result }) => result!.failed)
    .map(({ result }) => result!.text);
  expect(refusals).toEqual(
    [
      /no result to draw/,
      /no argument "data"/,
      /numeric columns. These are: objects/,
      /r1 \(histogram\)/,
    ].map((text) => expect.stringMatching(text)),
  );
  expect([...reply.surfaces.keys()]).toEqual(['r1']);
});

test('the validators refuse what is not valid', async () => {
  const { ask } = await startChat('ollama', [call('histogram'), { text: 'Done.' }]);
  const { surfaces, events } = await ask('?');
  const spoilt = (spoil: (components: any[]) => void) => () => {
    const operations: any = structuredClone(surfaces.get('r1'));
    spoil(operations[1].updateComponents.components);
    checkSurface(operations);
  };
  expect(spoilt(() => {})).not.toThrow();
  expect(spoilt(([, chart]) => (chart.kind = 'radar'))).toThrow();
  expect(spoilt(([, chart]) => (chart.table = [1, 2]))).toThrow();
  expect(spoilt(([root]) => root.children.push('missing'))).toThrow();
  expect(() => checkEvents(events.map(({ runId, ...event }: any) => event))).toThrow();
});
