import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { answer } from '../../src/analyses/questions';
import { javaDump, jdks } from '../support/java';
import { openHeap } from '../support/open-dump';
import { chainTo, contentsOf, staticAddress, withoutFile } from '../support/asking';

const source = readFileSync(new URL('Known.java', import.meta.url), 'utf8');

describe.skipIf(jdks.length === 0).each(jdks)('a dump of JDK $version', (jdk) => {
  let heap;
  beforeAll(async () => {
    heap = await openHeap(await javaDump(source, { jdk }));
  });

  async function samplesIn(list) {
    const { elements } = await answer(heap, 'collectionContents', {
      object: staticAddress(heap, list),
      limit: 5000,
    });
    const described = await Promise.all(
      elements.map(({ address }) => answer(heap, 'describeObject', { object: address })),
    );
    return described.map(({ fields }) => Object.fromEntries(fields.map(({ name, value }) => [name, value])));
  }

  test('collections hold what Java iterates over', async () => {
    const samples = await samplesIn('collections');
    expect(samples.length).toBeGreaterThan(150);
    for (const { subject, expected, ordered } of samples) {
      const [found, wanted] = [
        await contentsOf(heap, subject.address),
        await contentsOf(heap, expected.address),
      ];
      const inOrder = (entries) => (ordered ? entries : entries.toSorted());
      expect.soft(inOrder(found), subject.className).toEqual(inOrder(wanted));
      expect
        .soft(await contentsOf(heap, subject.address, { offset: 7, limit: 5 }), subject.className)
        .toEqual(found.slice(7, 12));
      const {
        total,
        warning,
        capacity = Infinity,
      } = await answer(heap, 'collectionContents', { object: subject.address, limit: 1 });
      expect
        .soft([total, warning, capacity >= total], subject.className)
        .toEqual([wanted.length, undefined, true]);
    }
  });

  test('boxed values, enums, numbers and dates read as Java prints them', async () => {
    const samples = await samplesIn('previews');
    const expected = await Promise.all(samples.map((sample) => contentsOf(heap, sample.expected.address)));
    expect(samples.map(({ subject }) => subject.preview ?? 'none')).toEqual(expected.flat());
  });

  test('fields are listed as they were declared', async () => {
    expect(Object.keys((await samplesIn('previews'))[0])).toEqual(['subject', 'expected', 'ordered']);
  });

  test('strings are decoded, and found by their content', async () => {
    const texts = ['', 'plain', 'café \u0080\u009f', '\ufeff顧客 😀', 'nul\0inside'];
    expect(await contentsOf(heap, staticAddress(heap, 'texts'))).toEqual(texts);
    for (const [text, whole] of [
      ['fé \u0080', texts[2]],
      ['客 😀', texts[3]],
      ['l\0in', texts[4]],
    ]) {
      expect((await answer(heap, 'findObjects', { text })).objects.map((found) => found.text)).toEqual([
        whole,
      ]);
    }
  });

  test('chains collapse collections, with the file and without', async () => {
    const { objects } = await answer(heap, 'findObjects', { className: 'Main$Leaf' });
    const lastLabels = async (seen, collapse) =>
      (await Promise.all(objects.map(({ address }) => chainTo(seen, address, collapse))))
        .map((labels) => labels.at(-1))
        .sort();
    expect(await lastLabels(heap, true)).toEqual([
      'concurrent[31]',
      'linked["s31"]',
      'list[44]',
      'list[9]',
      'listeners[element]',
      'nodes[44]',
      'nodes[9]',
      'sessions["s31"]',
      'sorted["s31"]',
    ]);
    expect(await lastLabels(heap, false)).toEqual(
      expect.arrayContaining(['HashMap$Node.value', 'Object[44]', 'LinkedList$Node.item']),
    );
    expect(await lastLabels(withoutFile(heap), true)).toContainEqual(
      expect.stringMatching(/^sessions\[String 0x\w+\]$/),
    );
  });

  test('the overview names the runtime', async () => {
    const { runtime } = await answer(heap, 'overview', {});
    expect(runtime.version).toMatch(new RegExp(`^(1\\.)?${jdk.version}\\b`));
    const described = (await answer(withoutFile(heap), 'overview', {})).runtime.description;
    const [oldest, newest = described.endsWith('later') ? Infinity : oldest] = described
      .match(/\d+/g)
      .map(Number);
    expect(oldest <= jdk.version && jdk.version <= newest, described).toBe(true);
  });
});
