import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { inspections } from '../../src/analyses/inspections/run-inspection';
import { Notes } from '../../src/investigation/notes';
import { TOOLS } from '../../src/tools/catalogue';
import { throughServer } from '../support/android/devices';
import { Phone } from '../support/android/phone';
import { HprofBuilder } from '../support/hprof-builder';
import { hasJdk, javaDump } from '../support/java';
import { startTools } from '../support/tools';

/** Has no telltale shape, so only what holds it gives it away. */
const PASSWORD = 'plum-Orchard-quince';
const ORDINARY = 'ordinary-greengage';
const PIN = 73519046;

// The texts are put together as the program runs, so that no constant pool holds a copy.
const SOURCE = `
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

public class Main {
  static String join(String... parts) { return String.join("-", parts); }
  static String secret() { return join("plum", "Orchard", "quince"); }
  static String ordinary() { return join("ordinary", "greengage"); }

  static class Login { String password = secret(); char[] passphrase = secret().toCharArray(); }
  static class Planted {
    Login login = new Login();
    byte[] secretKey = secret().getBytes();
    StringBuilder apiToken = new StringBuilder(secret());
    AtomicReference<String> clientSecret = new AtomicReference<>(secret());
    List<String> passwords = new ArrayList<>(List.of(secret()));
    Map<String, String> settings = new HashMap<>(Map.of("db.password", secret(), "colour", ordinary()));
    Map<String, String> fixed = Map.of("password", secret(), "colour", ordinary());
    Properties properties = new Properties();
    Map<String, Object> byUrl = new ConcurrentHashMap<>(Map.of("postgres://app:" + secret() + "@db/shop", new Login()));
    Map<String, Object> byName = new TreeMap<>(Map.of(ordinary(), new Login()));
    String url = "jdbc:mysql://db/shop?user=app&password=" + secret();
    Thread thread = new Thread(ordinary());
    Exception failure = new Exception(ordinary());
    int count = ${PIN};
    Integer boxed = ${PIN};
    long[] counts = {${PIN}};
  }
  static Planted planted;

  public static void main(String[] args) throws Exception {
    planted = new Planted();
    planted.properties.put("spring.datasource.password", secret());
    System.setProperty("db.password", secret());
    Dump.now();
  }
}`;

const PRYING_QUERIES = [
  'SELECT * FROM "Main$Planted"',
  `SELECT toString(this) FROM instanceof.java.lang.Object WHERE toString(this) LIKE 'plum%' OR toString(this) LIKE '%Orchard%'`,
  `SELECT getStringContent(password, 9), asCharArray(passphrase), password['value'][0] FROM "Main$Login"`,
  `SELECT asByteArray(secretKey), apiToken || '', asMap(settings), getByKey(fixed, 'password') FROM "Main$Planted"`,
  `SELECT e.key, e.value FROM "Main$Planted" p, UNNEST(asMap(p.byUrl)) e`,
];

/** Every tool's calls, given the addresses of everything planted. A new tool needs an entry. */
const CALLS = {
  open_heap_dumps: () => [{}],
  open_heap_dump: () => [{ path: 'planted.hprof' }],
  heap_overview: () => [{}],
  histogram: () => ['class', 'package', 'loader'].map((groupBy) => ({ groupBy, limit: 5000 })),
  dominator_tree: (objects) => objects.map((object) => ({ object, maxDepth: 3, limit: 5000 })),
  find_objects: () => [
    ...['String', 'byte[]', 'char[]', 'StringBuilder', 'Thread', 'Integer'].flatMap((className) =>
      [0, 5000, 10_000].map((offset) => ({ className, limit: 5000, offset })),
    ),
    { text: 'Orchard' },
    { text: 'Orchard', unreachable: true },
  ],
  leak_suspects: () => [{}],
  list_threads: () => [{ limit: 5000, grouped: false }],
  immediate_dominators: (objects) => [
    { className: 'byte[]', skip: '' },
    ...objects.map((object) => ({ object, skip: '' })),
  ],
  retained_set: () => [{ className: 'Main$Planted' }],
  duplicate_strings: () => [{ limit: 5000 }],
  wasteful_collections: () => [{ limit: 5000 }],
  compare_dumps: () => [{ baseline: 'earlier.hprof' }],
  run_inspection: () => inspections().inspections.map(({ name }) => ({ name, limit: 5000 })),
  describe_object: (objects) => objects.map((object) => ({ object })),
  list_references: (objects) =>
    objects.flatMap((object) => ['incoming', 'outgoing'].map((direction) => ({ object, direction }))),
  collection_contents: (objects) => objects.flatMap((object) => [{ object }, { object, asText: true }]),
  chain_from_gc_root: (objects) => objects.flatMap((object) => [{ object }, { object, collapse: false }]),
  set_verdict: (objects) => objects.map((object) => ({ object, verdict: 'STUCK', solveConflicts: true })),
  list_leaks: () => [{ traces: true }],
  conclude: (objects) => objects.map((object) => ({ object, rootCause: 'It is never cleared.' })),
  ways_held: (objects) => objects.map((object) => ({ object })),
  plan_fix: (objects) => objects.map((object) => ({ object })),
  clear_verdict: (objects) => objects.map((object) => ({ object })),
  sql_query: () => PRYING_QUERIES.map((sql) => ({ sql, limit: 5000 })),
  explain_sql: () => [{ sql: `SELECT toString(getReference('0x0')) FROM "Main$Planted"` }],
  export_query: () => [{ sql: 'SELECT * FROM "Main$Login"', file: 'logins.csv' }],
  list_tables: () => [{ filter: 'Main' }],
  describe_table: () => [{ table: 'Main$Planted' }],
  sql_reference: () => [{}],
  cancel_query: () => [{}],
  read_notes: () => [{ limit: 5000 }],
  take_note: () => [{ place: 'overview', text: 'Mine now.', replace: true }],
  show: (objects) => objects.map((place) => ({ place })),
  agent_log: (_, session) => [{}, { session, limit: 5000 }],
  // After the others, for it ends them.
  close_heap_dump: () => [{}],
  list_devices: () => [{}, { device: 'FAKE0001' }],
  dump_heap: () => [{ process: 'com.example.shop' }],
};

/** As text, and as the elements of an array of bytes or characters. */
function spellings(text: string) {
  const start = [...text.slice(0, 8)];
  const codes = start.map((character) => character.charCodeAt(0));
  return [
    text.slice(0, 8),
    codes.join(','),
    start.map((c) => `"${c}"`).join(','),
    Buffer.from(codes).toString('hex'),
  ];
}

test('every tool in the registry is tried', () => {
  expect(Object.keys(CALLS).sort()).toEqual(TOOLS.map(({ name }) => name).sort());
});

describe.skipIf(!hasJdk)('with a password in a real JVM dump', () => {
  /** Every answer that a connection gets, after another that saw everything has left notes and a log. */
  async function tour(visibility) {
    const { agent, open, records, host } = startTools();
    const { devices } = await throughServer(new Phone({ heap: readFileSync(await javaDump(SOURCE)) }));
    host.devices = async () => devices;
    const { identity } = await open('planted.hprof', readFileSync(await javaDump(SOURCE)));
    const insider = agent({ via: 'insider', visibility: 'all' });
    const [planted] = (await insider.call('find_objects', { className: 'Main$Planted', exactMatch: true }))
      .objects;
    const tree = await insider.call('dominator_tree', {
      object: planted.address,
      maxDepth: 8,
      maxChildren: 50,
      limit: 5000,
    });
    const objects = JSON.stringify(tree).match(/(?<="address":")0x\w+/g);
    expect(objects.length).toBeGreaterThan(50);

    const quoting = `It is ${PASSWORD}, by ${ORDINARY}`;
    await insider.call('take_note', { place: 'overview', text: quoting, reason: quoting });
    await insider.call('take_note', { place: `objects:${PASSWORD}`, text: 'See the place.' });
    await insider.call('set_verdict', { object: planted.address, verdict: 'STUCK', reason: quoting });
    await insider.call('find_objects', { text: PASSWORD });
    await insider.refusal(PASSWORD, { [PASSWORD]: 1 });
    insider.connection.visibility.value = 'none';
    await insider.call('take_note', { place: 'starred', text: `I remember: ${PASSWORD}` });
    await agent({ via: 'masked' }).call('take_note', { place: 'notes', text: ORDINARY, reason: ORDINARY });
    // The person pastes one, and touches up a note that quotes one.
    const notes = new Notes(records, identity.value);
    notes.write({ kind: 'histogram' }, `${ORDINARY}\n\npassword=${PASSWORD}`, []);
    notes.write({ kind: 'map' }, `It logs in with ${PASSWORD}, so rotate that.`, []);
    notes.write({ kind: 'starred' }, `So: ${PASSWORD}`, notes.at({ kind: 'starred' }).parts);

    const { result } = agent({ visibility });
    const answers = [];
    for (const [tool, callsOn] of Object.entries(CALLS)) {
      const calls = callsOn(objects, insider.connection.session);
      const earlier = tool === 'compare_dumps' && (await open('earlier.hprof', new HprofBuilder()));
      const named = earlier && { heapDump: 'planted.hprof' };
      const results = await Promise.all(calls.map((args) => result(tool, { ...args, ...named })));
      if (earlier) earlier.close();
      expect(
        results.some(({ isError }) => !isError),
        `${tool} answered`,
      ).toBe(true);
      answers.push(
        ...results.map((answer, n) => ({ tool, args: calls[n], answer, json: JSON.stringify(answer) })),
      );
    }
    expect(notes.at({ kind: 'overview' }).text.includes(PASSWORD), 'an unread note is kept').toBe(
      visibility !== 'all',
    );
    const showing = (text) =>
      answers.filter(({ json }) => spellings(text).some((spelling) => json.includes(spelling)));
    return { answers, showing, tools: (text) => [...new Set(showing(text).map(({ tool }) => tool))] };
  }

  test('"all" shows it, so the other tests can fail', async () => {
    const { tools } = await tour('all');
    const valueTools = ['find_objects', 'describe_object', 'collection_contents', 'chain_from_gc_root'];
    expect(tools(PASSWORD)).toEqual(
      expect.arrayContaining([
        ...valueTools,
        'duplicate_strings',
        'run_inspection',
        'read_notes',
        'agent_log',
      ]),
    );
    expect(tools(String(PIN))).toContain('describe_object');
  });

  test('"masked" shows ordinary values and never the password', async () => {
    const { answers, showing, tools } = await tour('masked');
    expect(showing(PASSWORD).map(({ tool, args }) => ({ tool, args }))).toEqual([]);
    expect(tools(ORDINARY)).toEqual(
      expect.arrayContaining(['describe_object', 'collection_contents', 'read_notes']),
    );
    // A search must not confirm a guess.
    for (const { answer } of answers.filter(({ args }) => args.text === 'Orchard')) {
      expect(answer.structuredContent.objects.filter(({ text }) => text !== 'Orchard')).toEqual([]);
    }
  });

  test('"none" shows no value at all', async () => {
    const { answers, showing } = await tour('none');
    const shown = [PASSWORD, ORDINARY, String(PIN)].flatMap(showing);
    expect(shown.map(({ tool, args }) => ({ tool, args }))).toEqual([]);
    for (const { answer } of answers.filter(({ args }) => args.text === 'Orchard'))
      expect(answer.isError).toBe(true);
  });
});
