import { describe, expect, test } from 'vitest';
import { answer } from '../../src/analyses/questions';
import { withoutFile } from '../support/asking';
import { hasPublicDumps, publicDump, SAMPLE } from '../support/files';
import { HprofBuilder } from '../support/hprof-builder';
import { hasJdk, javaDump } from '../support/java';
import { openHeap } from '../support/open-dump';

const suspectsOf = async (dump, options = {}) => answer(await openHeap(dump, options), 'leakSuspects', {});

test("a thread's name cannot turn the rest of its sentence backwards", async () => {
  const dump = new HprofBuilder();
  const batch = dump.arrayList([dump.primitives('byte', 1 << 20)]);
  dump.thread('worker\u202e', [{ at: 'app.Main.run(Main.java:12)', locals: [batch] }]);
  const { suspects } = await suspectsOf(dump);
  expect(suspects[0].summary).toContain('thread "worker\\u202e"');
});

const FOUR_CULPRITS = `
import java.util.*;
import java.util.concurrent.*;

public class Main {
  static class Session { byte[] state = new byte[10_000]; }
  static class Registry { final Map<String, Session> sessions = new HashMap<>(); }
  static class Job { byte[] input = new byte[20_000]; }
  static class Scheduler { static final List<Job> QUEUED = new ArrayList<>(); }
  static class Link { Link next; byte[] payload = new byte[100]; }
  static Registry registry = new Registry();
  static Link journal;
  static final CountDownLatch filled = new CountDownLatch(1);

  static void export() {
    List<long[]> batch = new ArrayList<>();
    for (int i = 0; i < 1000; i++) batch.add(new long[2000]);
    filled.countDown();
    while (!batch.isEmpty()) java.util.concurrent.locks.LockSupport.park();
  }

  public static void main(String[] args) throws Exception {
    for (int i = 0; i < 2000; i++) registry.sessions.put("user-" + i, new Session());
    // Held twice, so that nothing but the roots dominates a job.
    List<Job> running = new ArrayList<>();
    for (int i = 0; i < 600; i++) running.add(new Job());
    Scheduler.QUEUED.addAll(running);
    for (int i = 0; i < 60_000; i++) { Link link = new Link(); link.next = journal; journal = link; }
    new Thread(Main::export, "exporter").start();
    filled.await();
    Dump.now();
    System.out.println(running);
  }
}`;

describe.skipIf(!hasJdk)('in a real JVM dump with four culprits', async () => {
  const find = async (options = {}) => (await suspectsOf(await javaDump(FOUR_CULPRITS), options)).suspects;

  test('each is named by what holds it, largest first', async () => {
    expect((await find()).map(({ summary }) => summary)).toEqual([
      expect.stringMatching(
        /^The field Main\$Registry.sessions holds 20.2 MB, 3\d% .* one HashMap\. Nearly all .* 2,000 Main\$Session objects, of about 10.0 kB each\.$/,
      ),
      expect.stringMatching(
        /^A local variable of thread "exporter" holds 16.0 MB.* 1,000 long\[\] arrays.* Main.export\(Main.java:\d+\)\.$/,
      ),
      expect.stringMatching(/^600 Main\$Job objects hold 12.0 MB.* the static field Main\$Scheduler.QUEUED/),
      expect.stringMatching(
        /^The static field Main.journal holds 8.64 MB.* linked list of Main\$Link objects.* 60,000 Main\$Link/,
      ),
    ]);
  });

  test('with its accumulation point, chain, loader, members and frames', async () => {
    const [map, local, group, list] = await find();
    expect(map.accumulationPoint.className).toBe('java.util.HashMap$Node[]');
    expect(map.chain.slice(-3).map(({ reference }) => reference)).toEqual([
      'Main.registry',
      'Main$Registry.sessions',
      'HashMap.table',
    ]);
    expect(map.classLoader.className).toMatch(/AppClassLoader$/);
    expect(map.thread).toBeUndefined();
    expect(local.thread).toMatchObject({
      name: 'exporter',
      frames: [
        { text: expect.stringContaining('Main.export'), locals: [{ className: 'java.util.ArrayList' }] },
      ],
    });
    expect(group).toMatchObject({ className: 'Main$Job', members: 600, retainedBytes: 600 * (16 + 20_016) });
    expect(group.biggestMembers.map(({ className }) => className)).toEqual(Array(5).fill('Main$Job'));
    expect(list.accumulationPoint).toMatchObject({
      className: 'Main$Link',
      retainedBytes: 60_000 * (24 + 120),
    });
  });

  test('and no thread name when values are hidden, or the file is away', async () => {
    expect(JSON.stringify(await find({ visibility: 'none' }))).not.toContain('exporter');
    const heap = withoutFile(await openHeap(await javaDump(FOUR_CULPRITS)));
    expect((await answer(heap, 'leakSuspects', {})).suspects[1].summary).toMatch(
      /^A local variable of thread 0x/,
    );
  });
});

test.skipIf(!hasJdk)('nothing stands out in an idle JVM, which has thrown nothing', async () => {
  const heap = await openHeap(
    await javaDump(
      'public class Main { public static void main(String[] a) throws Exception { Dump.now(); } }',
    ),
  );
  expect((await answer(heap, 'leakSuspects', {})).note).toMatch(/^Nothing stands out/);
  expect(await answer(heap, 'outOfMemory', {})).toBeNull();
});

test.skipIf(!hasJdk)('a pool’s backlog is said to be of the program’s own objects', async () => {
  const source = `import java.util.concurrent.*;
    public class Main {
      static class Event { byte[] body = new byte[2000]; }
      public static void main(String[] a) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        Semaphore never = new Semaphore(0);
        pool.execute(never::acquireUninterruptibly);
        for (int i = 0; i < 3000; i++) { Event event = new Event(); pool.submit(() -> { event.body[0]++; }); }
        Dump.now();
        System.exit(0);
      }
    }`;
  const { note, suspects } = await suspectsOf(await javaDump(source));
  expect(note).toBeUndefined();
  expect(suspects[0].summary).toMatch(
    /workQueue holds .* (2,999|3,000) FutureTask objects.* They hold \1 Main\$Event objects \(6\.\d+ MB\)\.$/,
  );
});

test('a variable of the platform’s is traced to the program’s frame, and lists no other suspect', async () => {
  const dump = new HprofBuilder();
  const rows = dump.arrayList([dump.primitives('long', 10_000), dump.primitives('long', 10_000)]);
  dump.thread('export', [
    { at: 'java.util.Arrays.copyOf(Arrays.java:3537)', locals: [dump.primitives('byte', 200_000)] },
    { at: 'app.Export.toCsv(Export.java:5)', locals: [rows] },
  ]);
  const [buffer, list] = (await suspectsOf(dump)).suspects;
  expect(buffer.isUsual).toBeUndefined();
  expect(buffer.summary).toMatch(
    /in use\. It refers to one byte\[200000\]\. The variable is in java.util.Arrays.copyOf\S+, called from app.Export.toCsv\S+$/,
  );
  const localsOf = ({ thread }) =>
    thread.frames.flatMap(({ locals }) => locals.map(({ className }) => className));
  expect([buffer, list].map(localsOf)).toEqual([['byte[]'], ['java.util.ArrayList']]);
});

test('many threads are said to be in one place, with what they hold', async () => {
  const dump = new HprofBuilder();
  for (let n = 0; n < 20; n++) {
    dump.thread(`http-${n}`, [
      { at: 'java.lang.Thread.sleep(Thread.java:1)', locals: [] },
      { at: 'app.Uploads.handle(Uploads.java:10)', locals: [dump.primitives('byte', 500_000)] },
    ]);
  }
  expect((await suspectsOf(dump)).suspects[0].summary).toMatch(
    /^20 Thread objects hold .* Most are in app.Uploads.handle\S+ They hold 20 byte\[\] arrays \(10.0 MB\)/,
  );
});

test.skipIf(!hasJdk)('a list that a thread is walking is still traced to its field', async () => {
  const source = `import java.util.*;
    public class Main {
      static class Price { long[] history = new long[20]; }
      static final List<Price> PRICES = new LinkedList<>();
      public static void main(String[] a) throws Exception {
        for (int i = 0; i < 50_000; i++) PRICES.add(new Price());
        Iterator<Price> walk = PRICES.listIterator(49_999);
        Dump.now();
        walk.next();
      }
    }`;
  expect((await suspectsOf(await javaDump(source))).suspects[0].summary).toMatch(
    /^50,000 LinkedList\$Node objects hold .* the static field Main.PRICES.* They hold 50,000 Main\$Price objects/,
  );
});

test('the sample is led by its leak', async () => {
  expect((await suspectsOf(SAMPLE)).suspects[0].summary).toMatch(
    /^The field PriceFeed.listeners holds .* 1,175 Session objects/,
  );
});

test('what only a soft reference keeps is said to be collectable', async () => {
  const dump = new HprofBuilder();
  dump.class('app.Main', { statics: { cache: dump.reference('soft', dump.primitives('byte', 100_000)) } });
  expect((await suspectsOf(dump)).suspects[0].summary).toMatch(
    /Main.cache holds .* Only soft references keep it/,
  );
});

test('a loader that holds many small classes is the suspect itself', async () => {
  const dump = new HprofBuilder();
  const loader = dump.loader('org.apache.catalina.loader.WebappClassLoader');
  for (let n = 0; n < 50; n++)
    dump.class(`app.Page${n}`, { loader, statics: { html: dump.primitives('byte', 10_000) } });
  dump.class('server.Main', { statics: { leaked: loader } });
  const [suspect] = (await suspectsOf(dump)).suspects;
  expect(suspect.summary).toMatch(/^The class loader WebappClassLoader holds .* 50 classes/);
  expect(suspect.classLoader.address).toBe(loader.hex);
});

test('a reopened dump has the brief answer without reading a column', async () => {
  const heap = await openHeap(SAMPLE);
  const first = await answer(heap, 'leakSuspects', { brief: true });
  for (const column of Object.values(heap.index.columns)) column.get = () => expect.unreachable();
  expect(await answer(withoutFile(heap), 'leakSuspects', { brief: true })).toEqual(first);
});

describe.skipIf(!hasPublicDumps)('among the public dumps', () => {
  test('only the one that ran out has an OutOfMemoryError', async () => {
    const thrown = async (name) =>
      (await answer(await openHeap(publicDump(name)), 'outOfMemory', {}))?.summary;
    expect(await thrown('jvm/mvn1m_jdk18.hprof')).toMatch(/^OutOfMemoryError: thread "main" ran out of heap/);
    for (const name of [
      'jvm/sun_jdk5_13_x32.hprof',
      'jvm/sun_jdk6_18_x32.hprof',
      'jvm/oracle_jdk8_05_x64.hprof',
      'android/dialer.android-hprof',
    ])
      expect(await thrown(name), name).toBeUndefined();
  });

  test('a small Android app is not blamed for its classes', async () => {
    expect((await suspectsOf(publicDump('android/dialer.android-hprof'))).note).toMatch(
      /^Nothing stands out/,
    );
  });
});

test('a dump that was cut short does not claim that nothing holds a group', async () => {
  const dump = new HprofBuilder();
  for (let i = 0; i < 100; i++)
    dump.root(dump.instance('app.Session', { state: dump.primitives('byte', 10_000) }));
  const bytes = dump.bytes();
  const summaryOf = async (file) => (await suspectsOf(file)).suspects[0].summary;
  expect(await summaryOf(bytes)).toContain('No single object');
  expect(await summaryOf(bytes.subarray(0, bytes.length - 30))).toContain('part of the dump that was lost');
});
