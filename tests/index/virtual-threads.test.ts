import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { javaDump, jdks } from '../support/java';
import { openIndex } from '../support/open-dump';

const PROGRAM = `
import java.util.concurrent.*;
public class Main {
  static class Request {}
  static final CountDownLatch never = new CountDownLatch(1);
  static final Thread[] threads = new Thread[200];

  static void handle(int depth) throws Exception {
    Request request = new Request();
    if (depth > 0) handle(depth - 1); else never.await();
    java.lang.ref.Reference.reachabilityFence(request);
  }

  public static void main(String[] args) throws Exception {
    for (int i = 0; i < threads.length; i++) {
      int depth = i % 20;
      threads[i] = Thread.startVirtualThread(() -> { try { handle(depth); } catch (Exception e) {} });
    }
    for (Thread thread : threads) while (thread.getState() != Thread.State.WAITING) Thread.sleep(5);
    Dump.now();
  }
}`;

test.for(jdks.filter(({ version }) => version >= 21))(
  'waiting virtual threads on JDK $version',
  async (jdk) => {
    const path = await javaDump(PROGRAM, { jdk });
    const { classes, shapes, summary } = await openIndex(path);
    const total = (name, of) =>
      shapes.classId.reduce((sum, id, shape) => sum + (classes[id].name === name ? of(shape) : 0), 0);

    const [, jvmBytes] = / (\d+) +jdk\.internal\.vm\.StackChunk/.exec(
      readFileSync(`${path}.histogram`, 'utf8'),
    )!;
    expect(
      total('jdk.internal.vm.StackChunk', (shape) => shapes.objects[shape] * shapes.shallowBytes[shape]),
    ).toBe(Number(jvmBytes));

    // Either the locals are there, or a warning says that they are not.
    const requests = total('Main$Request', (shape) => shapes.reachableObjects[shape]);
    expect(summary.warnings.length).toBe(requests === 2100 ? 0 : 1);
    if (jdk.version >= 22) expect(requests).toBe(2100);
  },
);
