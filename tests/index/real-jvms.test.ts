import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { hasJdk, javaDump, jdks } from '../support/java';
import { openIndex } from '../support/open-dump';
import { everyObject } from './facts';

const PROGRAM = `
import java.lang.ref.*;
import java.util.*;

public class Main {
  static class Empty {}
  static class Base { byte a; }
  static class Middle extends Base { byte b; }
  static class Leaf extends Middle { long c; Object d; short e; }
  static class Owner { Object[] owned = {new Empty(), new Base(), new Middle(), new Leaf()}; }
  static class OnlySoft {}

  static final List<Owner> OWNERS = new ArrayList<>();
  static final Object SOFT = new SoftReference<>(new OnlySoft());
  static Object weak;

  public static void main(String[] args) throws Exception {
    for (int i = 0; i < 500; i++) OWNERS.add(new Owner());
    weak = new WeakReference<>(OWNERS.get(0).owned);
    Dump.now();
  }
}`;

const LAYOUT_FLAGS: [since: number, ...flags: string[]][] = [
  [8],
  [8, '-XX:-UseCompressedOops'],
  [8, '-XX:ObjectAlignmentInBytes=16'],
  [17, '-XX:+UseZGC'],
  [25, '-XX:+UseCompactObjectHeaders'],
];

describe.skipIf(!hasJdk)('dumps from real JVMs', () => {
  const cases = jdks.flatMap((jdk) =>
    LAYOUT_FLAGS.filter(([since]) => jdk.version >= since).map(([, ...flags]) => ({
      name: `JDK ${jdk.version} ${flags}`,
      jdk,
      flags,
    })),
  );
  if (cases.length === 0) test.skip('needs a JDK');

  test.each(cases)(
    "$name: sizes are the JVM's own, and owners retain what they own",
    async ({ jdk, flags }) => {
      const dump = await javaDump(PROGRAM, { jdk, flags });
      const index = await openIndex(dump);
      const instancesOf = (name: string) =>
        everyObject(index).filter((object) => index.classOf(object).name === name);
      const rows = [
        ...readFileSync(`${dump}.histogram`, 'utf8').matchAll(
          /(\d+) +(\d+) +(Main\$\w+|java\.lang\.String|java\.util\.HashMap\$Node)\s/g,
        ),
      ];
      const sizes = Object.fromEntries(
        rows.map(([, objects, bytes, name]) => [name, Number(bytes) / Number(objects)]),
      );
      expect(rows).toHaveLength(8);
      expect(
        Object.fromEntries(
          Object.keys(sizes).map((name) => [name, index.shallowBytesOf(instancesOf(name)[0])]),
        ),
      ).toEqual(sizes);

      const owners = instancesOf('Main$Owner');
      const arrayBytes = index.shallowBytesOf(index.targetOf(owners[0], 0)!);
      const ownedBytes = ['Owner', 'Empty', 'Base', 'Middle', 'Leaf'].reduce(
        (bytes, name) => bytes + sizes[`Main$${name}`],
        arrayBytes,
      );
      expect(owners.map((owner) => index.retainedBytesOf(owner))).toEqual(Array(500).fill(ownedBytes));
      expect(instancesOf('Main$OnlySoft').map((object) => index.strengthOf(object))).toEqual(['soft']);
      expect(index.summary.warnings).toEqual([]);
    },
  );
});

const withVirtualThreads = jdks.find(({ version }) => version >= 22);

test.skipIf(!withVirtualThreads)('a parked virtual thread retains its locals', async () => {
  const source = `
    import java.util.concurrent.locks.LockSupport;
    public class Main {
      static class Local {}
      static Thread parked;
      public static void main(String[] args) throws Exception {
        parked = Thread.startVirtualThread(() -> { Local local = new Local(); while (local.hashCode() != 0) LockSupport.park(); });
        while (parked.getState() != Thread.State.WAITING) Thread.sleep(5);
        Dump.now();
      }
    }`;
  const index = await openIndex(await javaDump(source, { jdk: withVirtualThreads }));
  const local = everyObject(index).find((object) => index.classOf(object).name === 'Main$Local')!;
  expect(index.classOf(index.dominatorOf(local)!).name).toBe('java.lang.VirtualThread');
});
