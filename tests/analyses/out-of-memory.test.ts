import { describe, expect, test } from 'vitest';
import { answer } from '../../src/analyses/questions';
import { HprofBuilder } from '../support/hprof-builder';
import { hasJdk, javaDump, jdks } from '../support/java';
import { openHeap } from '../support/open-dump';

const program = (members, body) => `
import java.nio.*;
import java.util.*;
public class Main {
  static final List<Object> kept = new ArrayList<>();
  ${members}
  public static void main(String[] args) throws Exception { ${body} }
}`;
const DUMP_ON_ERROR = ['-XX:+HeapDumpOnOutOfMemoryError', '-XX:HeapDumpPath=heap.hprof'];
const HALT = 'catch (OutOfMemoryError error) { Runtime.getRuntime().halt(0); }';
const thrownIn = async (source, flags, jdk?) =>
  answer(await openHeap(await javaDump(source, { flags, jdk })), 'outOfMemory', {});

describe.skipIf(!hasJdk)('a real JVM that ran out', () => {
  const FILLING = program(
    `static void fill() { try { while (true) kept.add(new byte[50_000]); } ${HALT} }`,
    'new Thread(Main::fill, "filler").start();',
  );
  test.each([...new Set([jdks[0], jdks.at(-1)])])('of heap, on JDK $version', async (jdk) => {
    expect(await thrownIn(FILLING, ['-Xmx16m', ...DUMP_ON_ERROR], jdk)).toMatchObject({
      kind: 'heap',
      heapExplainsIt: true,
      thread: { name: 'filler' },
      summary: expect.stringMatching(/^OutOfMemoryError: thread "filler" ran out of heap, in Main.fill/),
    });
  });

  test('of heap by one huge allocation is not explained by what is in use', async () => {
    expect(
      await thrownIn(program('', `try { kept.add(new long[200_000_000]); } ${HALT}`), DUMP_ON_ERROR),
    ).toMatchObject({
      kind: 'heap',
      heapExplainsIt: false,
      summary: expect.stringMatching(
        /does not explain it: only .* of its 537 MB .* one very large allocation/,
      ),
    });
  });

  test('of heap while it copied an array says so, since the heap looks half empty', async () => {
    const body = `byte[] buffer = new byte[24_000_000]; kept.add(buffer);
      try { kept.add(Arrays.copyOf(buffer, 48_000_000)); } ${HALT}`;
    expect((await thrownIn(program('', body), ['-Xmx64m', ...DUMP_ON_ERROR])).summary).toMatch(
      /in Main.main\S+ [34]\d% of the heap is in use. It was copying an array/,
    );
  });

  test('of direct memory says how much buffers hold', async () => {
    const body =
      'try { while (true) kept.add(ByteBuffer.allocateDirect(1_000_000)); } catch (OutOfMemoryError error) { Dump.now(); throw error; }';
    expect(await thrownIn(program('', body), ['-XX:MaxDirectMemorySize=8500000'])).toMatchObject({
      kind: 'direct memory',
      heapExplainsIt: false,
      thread: { name: 'main' },
      summary: expect.stringMatching(/The Java heap does not explain it: buffers hold 8.0\d MB/),
    });
  });

  test('of Metaspace counts the loaders', async () => {
    const members = `static class Copy {}
      static class Loader extends ClassLoader { Class<?> define(byte[] code) { return defineClass(null, code, 0, code.length); } }`;
    const body = `byte[] code = Main.class.getResourceAsStream("Main$Copy.class").readAllBytes();
      Runtime runtime = Runtime.getRuntime();
      Class.forName("java.lang.Shutdown");
      try { while (true) kept.add(new Loader().define(code)); } catch (OutOfMemoryError error) { runtime.halt(0); }`;
    expect(
      await thrownIn(program(members, body), ['-XX:MaxMetaspaceSize=6m', ...DUMP_ON_ERROR]),
    ).toMatchObject({
      kind: 'Metaspace',
      heapExplainsIt: false,
      summary: expect.stringMatching(/classes are loaded, by [\d,]{3,} loaders/),
    });
  });

  test('of threads, and kept the error', async () => {
    // No system has room for a stack of this size.
    const body =
      'try { new Thread(null, () -> {}, "vast", 1L << 50).start(); } catch (OutOfMemoryError error) { kept.add(error); } Dump.now();';
    expect(await thrownIn(program('', body), [])).toMatchObject({ kind: 'threads', heapExplainsIt: false });
  });

  test('is told from one in which a library made an error ahead of need', async () => {
    const members = 'static final OutOfMemoryError SPARE_ERROR = new OutOfMemoryError("Java heap space");';
    expect(await thrownIn(program(members, 'Dump.now();'), [])).toBeNull();
  });
});

test.skipIf(!hasJdk)('off-heap totals count slices once, and mapped files apart', async () => {
  const body = `ByteBuffer whole = ByteBuffer.allocateDirect(5_000_000);
    for (int i = 0; i < 10; i++) kept.add(whole.slice(i * 1000, 2_000_000));
    kept.add(whole.duplicate());
    kept.add(whole.asReadOnlyBuffer());
    kept.add(ByteBuffer.allocateDirect(3_000_000));
    var file = new java.io.RandomAccessFile("mapped", "rw").getChannel();
    kept.add(file.map(java.nio.channels.FileChannel.MapMode.READ_WRITE, 0, 700_000).slice());
    Dump.withGarbage();`;
  const heap = await openHeap(await javaDump(program('', body)));
  const { rows } = await answer(heap, 'runInspection', { name: 'direct_buffers', filter: 'Main.kept' });
  expect(rows).toMatchObject([
    { holder: 'Main.kept', kind: 'direct buffers', buffers: 2, views: 12, bytes: 8_000_000 },
    { holder: 'Main.kept', kind: 'mapped files', buffers: 1, views: 1, bytes: 700_000 },
  ]);
  expect((await answer(heap, 'offHeap', {})).bytes).toBeCloseTo(8_700_000, -5);
});

test('a Netty pool counts once, though nothing but addresses ties its buffers to it', async () => {
  const dump = new HprofBuilder();
  const buffer = (address, capacity) => dump.instance('java.nio.DirectByteBuffer', { address, capacity });
  const chunk = dump.instance('io.grpc.netty.shaded.io.netty.buffer.PoolChunk', {
    memory: buffer(0x7f00_0000_0000n, 4_000_000),
    freeBytes: 3_000_000,
  });
  dump.class('app.Main', { statics: { chunk, lent: buffer(0x7f00_0000_1000n, 8192) } });
  expect(await answer(await openHeap(dump), 'offHeap', {})).toMatchObject({
    bytes: 4_000_000,
    summary: 'Outside the Java heap: 4.00 MB in Netty pools (3.00 MB of it free).',
  });
});
