import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { hasPublicDumps, publicDump } from '../support/files';
import { openIndex } from '../support/open-dump';
import { everyObject, hex } from './facts';

describe.skipIf(!hasPublicDumps)('public dumps', () => {
  const answers = hasPublicDumps
    ? readdirSync(publicDump('jvm')).filter((name) => name.endsWith('.expected.json'))
    : ['none'];

  test.each(answers)("the mat accounting gives Eclipse MAT's answers: %s", async (answer) => {
    const mat = JSON.parse(readFileSync(publicDump(`jvm/${answer}`), 'utf8'));
    const [stem, part] = answer.split('.');
    const file = ['hprof', 'hprof.gz']
      .map((suffix) => publicDump(`jvm/${stem}.${suffix}`))
      .find((each) => existsSync(each))!;
    const index = await openIndex(file, {
      accounting: 'mat',
      snapshot: Number(part.replace('dump', '')) || undefined,
    });

    const { byStrength, rootCount, idSize, warnings } = index.summary;
    expect({
      reachable: byStrength.strong,
      unreachable: byStrength.unreachable,
      gcRoots: rootCount,
      idSize,
      warnings,
    }).toEqual({
      reachable: mat.reachable,
      unreachable: mat.unreachable,
      gcRoots: mat.gcRoots,
      idSize: mat.idSize,
      warnings: [],
    });
    for (const { address, className, shallowBytes, retainedBytes, dominator = null } of [
      ...mat.topDominators,
      ...mat.sample,
    ]) {
      const object = index.objectAt(BigInt(address))!;
      const above = index.dominatorOf(object);
      expect({
        address,
        className: index.classOf(object).name,
        shallowBytes: index.shallowBytesOf(object),
        retainedBytes: index.retainedBytesOf(object),
        dominator: above === undefined ? null : hex(index.addressOf(above)),
      }).toEqual({ address, className, shallowBytes, retainedBytes, dominator });
    }
  });

  test.each([
    ['dialer.android-hprof', 43_687],
    ['leak_service_binder.hprof', 44_418],
  ])('%s has all of its %i objects', async (name, objects) => {
    const index = await openIndex(publicDump(`android/${name}`));
    expect(everyObject(index).filter((object) => index.kindOf(object) !== 'pseudo')).toHaveLength(objects);
    expect(index.summary).toMatchObject({ android: true, warnings: [] });
  });

  test('the empty segments that hprof-conv leaves do not end the heap', async () => {
    const index = await openIndex(publicDump('android/binder.hprof-conv-z.hprof'));
    expect(index.summary.android).toBe(true);
    expect(index.classOf(index.objectAt(0xb0fa7cb0n)!).name).toMatch(/LeakyService$/);
    expect(index.summary.snapshots).toBe(1);
  });
});
