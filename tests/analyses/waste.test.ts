import { describe, expect, test } from 'vitest';
import { answer } from '../../src/analyses/questions';
import { Fingerprints } from '../../src/analyses/waste/duplicates';
import { HprofBuilder } from '../support/hprof-builder';
import { hasJdk, javaDump, jdks } from '../support/java';
import { openHeap } from '../support/open-dump';

const WASTEFUL = `
import java.util.*;
import java.util.concurrent.*;
public class Main {
  static String copy(String text) { return new String(text.toCharArray()); }
  static class Row {
    String status = copy("PENDING-" + kept.getClass().getSimpleName());
    List<String> labels = new LinkedList<>(Arrays.asList(copy(status), copy(status)));
    List<Object> roomy = new ArrayList<>(100);
    List<Object> snug = new ArrayList<>(Arrays.asList(kept, kept));
    Map<Object, Object> wide = new HashMap<>(256);
    Map<Object, Object> concurrent = new ConcurrentHashMap<>(40);
    Set<Object> unused = new HashSet<>();
    Object[] slots = new Object[50];
    byte[] buffer = new byte[1000];
    Long boxed = new Long(1);
    Row() {
      roomy.add(null); roomy.add(kept);
      for (int i = 0; i < 3; i++) { wide.put(i, kept); concurrent.put(i, kept); }
      slots[7] = kept;
      buffer[99] = 1;
    }
  }
  static final List<Object> kept = new ArrayList<>();
  static final List<String> lookalikes = new ArrayList<>();
  static final List<String> sharing = new ArrayList<>();
  public static void main(String[] args) throws Exception {
    for (int i = 0; i < 1000; i++) kept.add(new Row());
    // The same bytes, as Latin-1 and as UTF-16.
    for (int i = 0; i < 200; i++) { lookalikes.add(new String(new char[] {'q', 'z', 'q', 'z'})); lookalikes.add(new String(new char[] {0x7a71, 0x7a71})); }
    String shared = new String(new char[1000]);
    for (int i = 0; i < 300; i++) sharing.add(new String(shared));
    shared = null;
    Dump.now();
  }
}`;

describe.skipIf(!hasJdk)('in a real JVM dump', () => {
  test.each([...new Set([jdks[0], jdks.at(-1)])])(
    'duplicate strings are counted with their fields, on JDK $version',
    async (jdk) => {
      const heap = await openHeap(await javaDump(WASTEFUL, { jdk }));
      const { rows } = await answer(heap, 'duplicateStrings', {});
      const { retainedBytes } = heap.obj(heap.resolve(rows[0].address));
      expect(rows[0]).toMatchObject({
        text: 'PENDING-ArrayList',
        count: 3000,
        wastedBytes: 2999 * retainedBytes,
        holders: [
          { holder: 'Main$Row.labels', count: 2000 },
          { holder: 'Main$Row.status', count: 1000 },
        ],
      });
      const heldBy = (holder) => rows.filter(({ holders }) => holders[0].holder === holder);
      expect(
        heldBy('Main.lookalikes')
          .map(({ text, count }) => [text, count])
          .sort(),
      ).toEqual([
        ['qzqz', 200],
        ['穱穱', 200],
      ]);
      expect(heldBy('Main.sharing')).toMatchObject([{ count: 300, wastedBytes: 299 * 24, textLength: 1000 }]);
    },
  );

  test.each([
    { flags: [], width: 4, emptySet: 16 + 48, box: 24 },
    { flags: ['-XX:-UseCompressedOops'], width: 8, emptySet: 24 + 64, box: 24 },
  ])('waste is in bytes at a reference width of $width', async ({ flags, width, emptySet, box }) => {
    const { rows } = await answer(
      await openHeap(await javaDump(WASTEFUL, { flags })),
      'wastefulCollections',
      { limit: 5000 },
    );
    const own = rows.filter(({ holder }) => holder.startsWith('Main$Row.'));
    expect(own.every(({ collections }) => collections === 1000)).toBe(true);
    expect(
      Object.fromEntries(
        own.map((row) => [row.holder.slice(9), [row.className, row.kind, row.wastedBytes / 1000]]),
      ),
    ).toEqual({
      roomy: ['java.util.ArrayList', 'oversized', 98 * width],
      wide: ['java.util.HashMap', 'sparse', (256 - 4) * width],
      concurrent: ['java.util.concurrent.ConcurrentHashMap', 'sparse', (64 - 4) * width],
      unused: ['java.util.HashSet', 'empty', emptySet],
      slots: ['java.lang.Object[]', 'sparse', 49 * width],
      buffer: ['byte[]', 'oversized', 900],
      boxed: ['java.lang.Long', 'boxed', box + width - 8],
    });
  });
});

test('a copy in a harmless field does not unmask the one in a password field', async () => {
  const dump = new HprofBuilder();
  const copies = Array.from({ length: 3 }, () => dump.string('plum-orchard'));
  dump.class('app.Main', {
    statics: {
      names: dump.array(copies),
      login: dump.instance('app.Login', { password: dump.string('plum-orchard') }),
    },
  });
  const { rows } = await answer(await openHeap(dump, { visibility: 'masked' }), 'duplicateStrings', {});
  expect(rows).toMatchObject([{ text: '[masked]', count: 4 }]);
});

test('both halves of the hash spread texts that differ in little', () => {
  const count = 200_000;
  const prints = new Fingerprints(new Uint32Array(count));
  for (let place = 0; place < count; place++) {
    const bytes = Buffer.from(`id-${place}`.padEnd(place % 2 ? 8 : 300, '\0'));
    prints.take(place, bytes, 0, bytes.length, 1);
  }
  // Chance alone makes about five pairs agree in 32 bits.
  for (const half of [0, 1])
    expect(new Set(prints.hashes.filter((_, at) => at % 2 === half)).size).toBeGreaterThan(count - 25);
  expect(new Set(new BigUint64Array(prints.hashes.buffer)).size).toBe(count);
});
