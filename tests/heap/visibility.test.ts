import { beforeAll, describe, expect, test } from 'vitest';
import { answer } from '../../src/analyses/questions';
import { isSecretName } from '../../src/heap/masking/secret-names';
import { hasSecretShape } from '../../src/heap/masking/secret-shapes';
import { MASKED } from '../../src/heap/obj';
import { HprofBuilder } from '../support/hprof-builder';
import { javaDump, jdks } from '../support/java';
import { openHeap } from '../support/open-dump';
import { chainTo, staticAddress } from '../support/asking';

// Each is put together at run time, so that its only copy is where the program keeps it.
const SOURCE = `
import java.util.*;
import java.util.concurrent.atomic.*;
class Main {
  static String s(int n) { return new StringBuilder("ZqX").append(n).append("hush").toString(); }
  static class Config {
    String dbPassword = s(1), host = "db.example.org", passwordFile = "/etc/pw.txt";
    char[] passphrase = s(2).toCharArray();
    byte[] clientSecret = s(3).getBytes();
    Optional<String> apiKey = Optional.of(s(4));
    AtomicReference<StringBuilder> accessToken = new AtomicReference<>(new StringBuilder(s(5)));
    int pin = 48151623, port = 5432;
    Long otp = 48151623L;
    String secret = s(6) + "\\u9867";
  }
  static class Header { String name = "Authorization", value = s(7); }
  static class Parallel { String[] keys = {null, "Host", "Cookie"}, values = {"GET", "ordinary-host", s(8)}; }
  static Config config = new Config();
  static Object[] kept;
  static Map<String, Object> byToken = new HashMap<>();
  static String API_TOKEN = s(9);
  static class Leaf {}

  public static void main(String[] args) throws Exception {
    Properties properties = new Properties();
    properties.put("spring.datasource.password", s(10));
    properties.put("spring.datasource.username", "ordinary-user");
    Map<String, List<String>> headers = new TreeMap<>();
    headers.put("X-Api-Key", new LinkedList<>(Arrays.asList("first", s(11), "last")));
    Map<String, Object> many = new LinkedHashMap<>();
    for (int i = 0; i < 800; i++) many.put("user" + i, i == 400 ? s(12) : 0);
    Map<String, Object> nested = new IdentityHashMap<>();
    nested.put("credentials", many);
    byToken.put("Bearer " + s(13) + "0123456789", new Leaf());
    kept = new Object[] {
      new Header(), new Parallel(), properties, headers, nested, new String[] {"--password", s(14), "--user", "ordinary-name"},
      "jdbc:postgresql://db/app?user=app&password=" + s(15), "https://app:" + s(16) + "@example.org/",
      ("{\\"user\\": \\"\\u9867\\", \\"password\\": \\"" + s(17) + "\\"}").getBytes("UTF-8"), "\\u9867 token=" + s(18),
      new javax.crypto.spec.SecretKeySpec(s(19).getBytes(), "AES"), new java.net.PasswordAuthentication("ada", s(20).toCharArray()),
      new IllegalStateException("Login failed with password=" + s(21)), new Thread("poll https://a:" + s(22) + "@example.org"),
    };
    Dump.now();
  }
}`;

/** Everything that any question says about the objects near the program's own. */
async function everythingSaid(heap) {
  const said = [await answer(heap, 'overview', {}), await answer(heap, 'histogram', { groupBy: 'loader' })];
  const reached = new Set(
    ['config', 'kept', 'byToken', 'API_TOKEN'].map((name) => heap.reader.staticReference('Main', name)),
  );
  for (const id of reached) {
    const object = heap.addressOf(id);
    const ask = (name, args = {}) => answer(heap, name, { object, ...args }).catch((error) => error.message);
    const followed = heap.index.kindOf(id) !== 'class' && !/Thread$|Loader/.test(heap.classes.of(id).name);
    if (followed) for (const edge of heap.index.edgesOf(id)) reached.add(edge.target);
    if (reached.size > 500 && /^user/.test(heap.seenWith('all').obj(id).text)) continue;
    said.push(await ask('collectionContents'), await ask('arrayContents', { as: 'text', limit: 500 }));
    if (/LinkedHashMap\$Entry/.test(heap.classes.of(id).name)) continue;
    said.push(
      await ask('describeObject'),
      await ask('chain'),
      await ask('references', { direction: 'outgoing', limit: 5 }),
    );
    const { values } = await ask('arrayContents', { limit: 500 });
    said.push(
      values
        ?.map((value) => (typeof value === 'number' ? String.fromCharCode(value) : value))
        .join('')
        .replaceAll('\0', ''),
    );
  }
  return JSON.stringify(said);
}

const ends = jdks.filter((_, place) => place === 0 || place === jdks.length - 1);

describe.skipIf(jdks.length === 0).each(ends)('credentials planted on JDK $version', (jdk) => {
  let heap;
  beforeAll(async () => {
    heap = await openHeap(await javaDump(SOURCE, { jdk }));
  });
  const planted = (text) =>
    [...new Set(text.match(/(?<=ZqX)\d+(?=hush)/g))].map(Number).sort((a, b) => a - b);

  test('all shows every one', async () => {
    expect(planted(await everythingSaid(heap))).toEqual(Array.from({ length: 22 }, (_, place) => place + 1));
  });

  test('masked shows none, and still shows what is ordinary', async () => {
    const said = await everythingSaid(heap.seenWith('masked'));
    expect(planted(said)).toEqual([]);
    expect(said).not.toContain('48151623');
    for (const text of [
      'db.example.org',
      '/etc/pw.txt',
      '5432',
      'ordinary-user',
      'ordinary-name',
      'ordinary-host',
      'spring.datasource.password',
      'byToken[masked]',
    ]) {
      expect.soft(said.includes(text), text).toBe(true);
    }
  });

  test('none shows no value at all', async () => {
    const said = await everythingSaid(heap.seenWith('none'));
    expect(
      said.match(
        /ZqX|ordinary|example\.org|spring|Authorization"|"(?:text|preview|version)"|"value":(?:-?\d|true|false)/g,
      ),
    ).toBeNull();
    expect(said).toContain('dbPassword');
  });

  test('a search confirms no guess', async () => {
    expect((await answer(heap, 'findObjects', { text: 'hush' })).total).toBeGreaterThan(15);
    const found = await answer(heap.seenWith('masked'), 'findObjects', { text: 'hush' });
    // The literal that they were built from.
    expect([found.total, found.objects.map(({ text }) => text)]).toEqual([1, ['hush']]);
    await expect(answer(heap.seenWith('none'), 'findObjects', { text: 'hush' })).rejects.toThrow(/hidden/);
  });

  test('a masked string does not give its hash code away', async () => {
    const { fields } = await answer(heap.seenWith('masked'), 'describeObject', {
      object: staticAddress(heap, 'API_TOKEN'),
    });
    expect(fields.find(({ name }) => name === 'hash').value).toBe(MASKED);
  });
});

test('no page of a large buffer shows the credential in it, and distant pages still show', async () => {
  const dump = new HprofBuilder();
  const at = 65_536 - 6;
  const buffer = dump.root(
    dump.primitives('byte', Buffer.from(`${'.'.repeat(at - 1)} password=hunter2 ${'.'.repeat(100_000)}`)),
  );
  const heap = await openHeap(dump, { visibility: 'masked' });
  const page = (offset, as) => answer(heap, 'arrayContents', { object: buffer.hex, offset, limit: 1, as });
  for (let offset = at + 9; offset < at + 16; offset++) {
    for (const as of ['values', 'hex', 'text'])
      expect(await page(offset, as)).toEqual({
        elementType: 'byte',
        total: expect.any(Number),
        withheld: MASKED,
      });
  }
  expect((await page(0, 'text')).text).toBe('.');
});

test('a string that shares its array with a password is masked with it', async () => {
  const dump = new HprofBuilder();
  const value = dump.primitives('byte', Buffer.from('hunter2'));
  const [copy, password] = [0, 1].map(() => dump.instance('java.lang.String', { value, coder: 0 }));
  dump.root(dump.instance('app.Login', { password, copy }));
  const heap = await openHeap(dump, { visibility: 'masked' });
  expect(heap.obj(heap.resolve(copy.hex)).text).toBe(MASKED);
});

test('a small number is masked where it is a credential, unless the whole heap shares its box', async () => {
  const dump = new HprofBuilder();
  const boxes = [7, 8, 4321].map((value) => dump.instance('java.lang.Integer', { value }));
  const others = (count) => Array.from({ length: 40 }, () => dump.instance('app.Tally', { count }));
  const logins = boxes.map((password) => dump.instance('app.Login', { password }));
  dump.root(dump.array([...logins, ...others(boxes[1]), ...others(boxes[2])]));
  const heap = await openHeap(dump, { visibility: 'masked' });
  expect(boxes.map(({ hex }) => heap.obj(heap.resolve(hex)).preview)).toEqual([MASKED, '8', MASKED]);
});

test("a tree's entry is not masked for the key of the entry above it", async () => {
  const dump = new HprofBuilder();
  const entry = (key, value, right = null) => dump.instance('java.util.TreeMap$Entry', { key, value, right });
  const [secret, user] = [dump.string('ZqXhush'), dump.string('ordinary-user')];
  dump.root(dump.instance('app.Settings', { root: entry('password', secret, entry('user', user)) }));
  const heap = await openHeap(dump, { visibility: 'masked' });
  const search = async (text) => (await answer(heap, 'findObjects', { text })).objects.map((it) => it.text);
  expect(await search('ordinary')).toEqual(['ordinary-user']);
  expect(await search('hush')).toEqual([]);
});

test('under none, a chain names no key', async () => {
  const dump = new HprofBuilder();
  const session = dump.instance('app.Session');
  dump.class('app.Registry', { statics: { sessions: dump.hashMap({ ada: session }) } });
  expect((await chainTo(await openHeap(dump, { visibility: 'none' }), session.hex)).at(-1)).toMatch(
    /^sessions\[String 0x\w+\]$/,
  );
});

test.each([
  [
    true,
    'password mPassword DB_PASSWORD_PROD dbpassword secretKey aws.secretAccessKey githubToken X-Auth-Token passwordHash JSESSIONID mAPIKey pin2 token|file',
  ],
  [
    false,
    'key name passwordFile passwordEncoder tokenizer tokenType tokens bypass compass author spinner secretary SecretKeyFactory',
  ],
])('names that are secret: %s', (secret, names) => {
  expect(names.split(' ').filter((name) => isSecretName(name) !== secret)).toEqual([]);
});

test('credentials are told by their shape, and prose and templates are not', () => {
  const secret = [
    `AKIA${'A1'.repeat(8)}`,
    `ghp_${'aB3'.repeat(12)}`,
    `eyJ${'a'.repeat(17)}.eyJ${'b'.repeat(20)}.c`,
    '-----BEGIN RSA PRIVATE KEY-----',
    'Authorization: Basic YWRhOnB3',
    '-Ddb.password=hunter2',
    '<password>x</password>',
    'java App --token abc',
    '4111 1111 1111 1111',
    'redis://:pw@host',
  ];
  const ordinary = [
    'Invalid password',
    'password=',
    'password=${db.password}',
    'where password = ?',
    'https://example.org:8080/a@b',
    'Basic information',
    'java.net.PasswordAuthentication',
    '4111 1111 1111 1112',
    'task-scheduler-thread-pool-executor-12',
    '123e4567-e89b-12d3-a456-426614174000',
  ];
  expect([...secret, ...ordinary].filter(hasSecretShape)).toEqual(secret);
});
