import { expect, test } from 'vitest';
import { answer } from '../../src/analyses/questions';
import { hasJdk, javaDump, jdks } from '../support/java';
import { openHeap } from '../support/open-dump';

const threads = (start) => `
import java.util.concurrent.*;
public class Main {
  static final CountDownLatch never = new CountDownLatch(1);
  static int hold(int bytes, int depth) {
    if (depth > 0) return hold(bytes, depth - 1);
    byte[] held = new byte[bytes];
    try { never.await(); } catch (InterruptedException stopped) {}
    return held.length;
  }
  public static void main(String[] args) throws Exception {
    Thread[] all = new Thread[21];
    for (int i = 0; i < all.length; i++) {
      int n = i;
      Runnable work = () -> hold(n == 20 ? 3_000_000 : 1000 * (n + 1), n == 20 ? 500 : 0);
      String name = n == 20 ? "deep" : "worker-" + n;
      all[i] = ${start};
      all[i].start();
    }
    for (Thread thread : all) while (thread.getState() != Thread.State.WAITING) Thread.sleep(5);
    Dump.now();
  }
}`;
const PLATFORM = threads('new Thread(work, name)');
const VIRTUAL = threads('Thread.ofVirtual().name(name).unstarted(work)');

test.skipIf(!hasJdk)(
  'equal stacks are one row, and a frame has its locals with what they retain',
  async () => {
    const heap = await openHeap(await javaDump(PLATFORM));
    const [deep, workers] = (await answer(heap, 'listThreads', {})).threads;
    expect(deep).toMatchObject({ name: 'deep', state: 'WAITING', count: 1, at: 'Main.hold(Main.java:8)' });
    expect(deep.frames.filter(({ text }) => text.startsWith('Main.hold'))).toMatchObject([
      { locals: [{ className: 'byte[]', retainedBytes: 3_000_016 }] },
      { repeats: 500, locals: [] },
    ]);
    expect(workers).toMatchObject({ name: 'worker-19', count: 20 });
    expect(workers.alike[0].name).toBe('worker-18');
    expect(workers.retainedBytes).toBeGreaterThan(210_000);

    const all = await answer(heap, 'listThreads', { grouped: false });
    expect(all.threads.filter(({ name }) => name.startsWith('worker-'))).toHaveLength(20);
    expect(all.total).toBe(all.threadCount);
    expect(JSON.stringify(await answer(heap.seenWith('none'), 'listThreads', {}))).not.toContain('worker-');
  },
);

test.for(jdks.filter(({ version }) => version >= 21))(
  'virtual threads are listed on JDK $version',
  async (jdk) => {
    const found = await answer(await openHeap(await javaDump(VIRTUAL, { jdk })), 'listThreads', {});
    const virtual = found.threads.filter(({ isVirtual }) => isVirtual);
    expect(found.virtualThreads).toBe(21);
    if (virtual[0].frames.length === 0) return expect(found.note).toMatch(/no stack here/);
    expect(virtual.map(({ name, count }) => [name, count])).toEqual([
      ['deep', 1],
      ['worker-19', 20],
    ]);
    expect(virtual[0].frames.flatMap(({ locals }) => locals)).toContainEqual(
      expect.objectContaining({ retainedBytes: 3_000_016 }),
    );
  },
);
