import { expect, test } from 'vitest';
import { formatBytes, formatPercent } from '../../src/heap/wording';
import { mentionsIn } from '../../src/ui/markdown/mentions';
import { vetLink } from '../../src/ui/markdown/vet-link';

test('a rounded figure never reads as the next unit, as nothing or as everything', () => {
  expect([0, 999, 1000, 999_499, 999_500, -1536, 5.25e12].map(formatBytes)).toEqual([
    '0 B',
    '999 B',
    '1.00 kB',
    '999 kB',
    '1.00 MB',
    '−1.54 kB',
    '5.25 TB',
  ]);
  expect([NaN, 1e-6, 0.05, 0.0999, 0.9999, 1].map(formatPercent)).toEqual([
    '0%',
    '<0.1%',
    '5.0%',
    '10%',
    '>99%',
    '100%',
  ]);
});

test('mentions end where the class or the address does', () => {
  const found = mentionsIn(
    'see com.shop.Cart.items, HashMap$Node[], byte[], a.b.c and (0xAB12.next) but not 0xyz or Café.',
  );
  expect(found.map(({ text }) => text)).toEqual([
    'com.shop.Cart',
    'HashMap$Node[]',
    'byte[]',
    'a.b.c',
    '0xAB12',
    'Café',
  ]);
});

test('a link leads into a dump or to a web page, and nowhere else', () => {
  const kindOf = (href: string) => Object.keys(vetLink(href, 'https://holdfast.test/') ?? {})[0];
  for (const href of ['0x12', 'objects:java.lang.String']) expect(kindOf(href)).toBe('place');
  for (const href of [
    '#/a.hprof',
    'https://holdfast.test/#/a.hprof/notes',
    'https://other.test/#/a.hprof~3fa9c1/notes',
  ])
    expect(kindOf(href)).toBe('link');
  expect(kindOf('https://other.test/#/settings')).toBe('url');
  const refused = [
    'javascript:alert(1)',
    ' JaVa\tScript:x',
    'data:text/html,x',
    'file:///a',
    '//other.test',
    'page.html',
    'https://bank.test@other.test',
  ];
  expect(refused.filter(kindOf)).toEqual([]);
});
