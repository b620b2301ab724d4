import { describe, expect, test } from 'vitest';
import { hasPublicDumps, publicDump } from '../support/files';
import { hasJdk, javaDump, jdks } from '../support/java';
import { investigate } from './investigate';
import {
  CACHE,
  hasTomcat,
  HEALTHY,
  LISTENER,
  program,
  redeployedInTomcat,
  SHUTDOWN_HOOK,
  THREAD_LOCAL,
} from './programs';

/** Records EXPECTED on the step above the first STUCK one, as the method says, and concludes. */
async function blameHolder(agent, stuck) {
  expect(await agent.notConcluded(stuck)).toContain('UNKNOWN objects lie between');
  const { steps } = await agent.chain(stuck);
  await agent.judge(steps[steps.findIndex(({ verdict }) => verdict === 'STUCK') - 1], 'EXPECTED');
  return agent.conclude(stuck);
}

describe.skipIf(!hasJdk)('a real JVM', () => {
  test.each([
    [
      'a listener that is never removed',
      LISTENER,
      'Main$Session',
      'ArrayList[x]',
      'Main$PriceFeed.listeners',
    ],
    [
      'a thread local on a pool',
      THREAD_LOCAL,
      'Main$Request',
      'ThreadLocal$ThreadLocalMap$Entry.value',
      'Main.CURRENT',
    ],
    ['a cache that never evicts', CACHE, 'Main$Report', 'ConcurrentHashMap[x]', 'Main$ReportCache.byId'],
  ])('%s', async (_, source, className, faultyReference, applicationField) => {
    const agent = await investigate(await javaDump(source));
    const [stuck] = await agent.instances(className);
    expect(await agent.notConcluded(stuck)).toContain('Nothing on this chain is STUCK');
    await agent.judge(stuck, 'STUCK');
    const [{ fingerprint }] = await agent.leaks();
    const freedBytes = stuck.retainedBytes;
    expect(await blameHolder(agent, stuck)).toMatchObject({
      faultyReference,
      applicationField,
      freedBytes,
      alsoHeldBy: [],
    });
    expect(await agent.leaks()).toMatchObject([{ name: faultyReference, faultyReference, fingerprint }]);
    expect(await agent.chain(stuck, { collapse: false })).toMatchObject({
      status: 'Leak solved',
      faultyReference,
    });
  });

  test('a healthy heap lists no leaks', async () => {
    expect(await (await investigate(await javaDump(HEALTHY))).call('list_leaks')).toMatchObject({
      total: 0,
      leaks: [],
    });
  });

  const FINISHED = program(`
    static class Task extends TimerTask { public void run() {} }
    static class Payload {}
    static Object deadThread, pool, loader, socket, server, channel, future, task;
    static Object openLoader = new URLClassLoader(new URL[0]), openSocket = new Socket(), livePool = Executors.newCachedThreadPool();
    static void leaveStaleEntry() { new ThreadLocal<Payload>().set(new Payload()); }
    static <T extends AutoCloseable> T closed(T resource) throws Exception { resource.close(); return resource; }
    public static void main(String[] args) throws Exception {
      deadThread = new Thread(); ((Thread) deadThread).start(); ((Thread) deadThread).join();
      pool = Executors.newCachedThreadPool(); ((ExecutorService) pool).shutdown();
      loader = closed(new URLClassLoader(new URL[0]));
      socket = closed(new Socket());
      server = closed(new ServerSocket());
      channel = closed(java.nio.channels.FileChannel.open(Paths.get("Main.java")));
      future = new FutureTask<>(() -> 1); ((Future<?>) future).cancel(false);
      task = new Task(); ((Task) task).cancel();
      leaveStaleEntry();
      Dump.now();
    }`);

  test.each(jdks)("the JDK's inspectors read JDK $version", async (jdk) => {
    const agent = await investigate(await javaDump(FINISHED, { jdk }));
    const { leaks, notRun } = await agent.call('list_leaks');
    expect(notRun).toBeUndefined();
    expect(leaks.map(({ objects }) => objects[0].className).sort()).toEqual([
      'java.lang.Thread',
      'java.lang.ThreadLocal$ThreadLocalMap$Entry',
      'java.net.URLClassLoader',
      'java.util.concurrent.ThreadPoolExecutor',
    ]);
    const thread = leaks.find(({ name }) => name === 'Main.deadThread').objects[0];
    const { fields } = await agent.describe((await agent.conclude(thread)).holder);
    const verdicts = {};
    for (const { name, value } of fields.filter(({ name }) => /^\w+$/.test(name)))
      verdicts[name] = (await agent.describe(value)).verdict;
    const all = (verdict, names) => Object.fromEntries(names.split(' ').map((name) => [name, verdict]));
    expect(verdicts).toEqual({
      ...all('STUCK', 'deadThread pool loader socket server channel future task'),
      ...all('UNKNOWN', 'openLoader openSocket livePool'),
    });
  });
});

describe.skipIf(!hasJdk || !hasTomcat)('a web app redeployed in Tomcat (needs tomcat10-common)', () => {
  test.each([
    ['a shutdown hook', SHUTDOWN_HOOK, 'IdentityHashMap[x]', undefined],
    [
      'a thread local',
      'CURRENT.set(this);',
      'ThreadLocal$ThreadLocalMap$Entry.value',
      'shop.Startup.CURRENT',
    ],
  ])('leaks its loader through %s', async (_, onStart, faultyReference, applicationField) => {
    const agent = await investigate(await redeployedInTomcat(onStart));
    const [leak, ...others] = await agent.leaks();
    expect(others).toEqual([]);
    expect(leak.objects).toMatchObject([
      { className: 'org.apache.catalina.loader.ParallelWebappClassLoader' },
    ]);
    expect(leak.retainedBytes).toBeGreaterThan(2_000_000);
    const finding = await blameHolder(agent, leak.objects[0]);
    expect([finding.faultyReference, finding.applicationField]).toEqual([faultyReference, applicationField]);
    expect(finding.freedBytes).toBeGreaterThan(2_000_000);
    expect((await agent.call('plan_fix', { object: leak.objects[0].address })).freedBytes).toBeGreaterThan(
      2_000_000,
    );
  });

  test('lists nothing when it tidies up', async () => {
    const agent = await investigate(await redeployedInTomcat(''));
    expect(await agent.leaks()).toEqual([]);
    const [running] = await agent.instances('org.apache.catalina.loader.ParallelWebappClassLoader');
    expect((await agent.describe(running)).verdict).toBe('EXPECTED');
  });
});

describe.skipIf(!hasPublicDumps)('real Android dumps', () => {
  test('a service leaks through its binder, which is held two ways', async () => {
    const agent = await investigate(publicDump('android/leak_service_binder.hprof'));
    const [service, binder] = ['0xb0fa7cb0', '0xb0fa7de0'];
    expect((await agent.leaks()).flatMap(({ objects }) => objects.map(({ address }) => address))).toContain(
      service,
    );
    const { paths } = await agent.call('ways_held', { object: binder });
    expect(paths.map(({ steps }) => steps.at(-1).reference)).toEqual([
      'GC root: JNI global',
      'leakAllTheBinders[1]',
    ]);
    expect(await agent.notConcluded(service)).toContain('Nothing above');
    await agent.judge(binder, 'EXPECTED');
    expect((await agent.conclude(service)).faultyReference).toBe('LeakyService$MyBinder.service');
    expect(await agent.call('plan_fix', { object: binder })).toMatchObject({ possible: false, cuts: [] });
    const garbage = await agent.call('find_objects', {
      className: 'android.graphics.Bitmap',
      exactMatch: true,
      unreachable: true,
    });
    expect((await agent.open.ask('bitmaps', {})).count + garbage.total).toBe(26);
  });
});
