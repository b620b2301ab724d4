import { expect, test } from 'vitest';
import { nameFilter } from '../../src/analyses/listing/name-filter';
import { formatLink, parseLink } from '../../src/investigation/link';
import { formatPlace, parsePlace, subjectOf, placeOfPackage } from '../../src/investigation/place';
import { seededRandom } from '../support/random';

test('places and links read as documented', () => {
  const place = { kind: 'object', address: '0x12d368b8' };
  const link = formatLink({ fileName: 'leak.hprof', identity: '3fa9c1d2e3', place });
  expect(link).toBe('#/leak.hprof~3fa9c1/object/0x12d368b8');
  expect(parseLink(`https://example.com/app/${link}`)).toEqual({
    fileName: 'leak.hprof',
    identity: '3fa9c1',
    place,
  });
  expect(parseLink('#/leak.hprof')).toEqual({ fileName: 'leak.hprof', place: { kind: 'overview' } });
  expect(parsePlace(' 0X0012D368B8 ')).toEqual(place);
  expect(parsePlace('0x00')).toEqual({ kind: 'object', address: '0x0' });
  expect(parsePlace('objects:java.util.HashMap$Node[]')).toEqual({
    kind: 'objects',
    className: 'java.util.HashMap$Node[]',
  });
  expect(formatPlace(subjectOf(parsePlace('map:0x10?view=rings')))).toBe('map:0x10');
});

test.each(['', 'nowhere', 'object', 'object:12', 'overview:x', 'constructor', '0x', `0x${'f'.repeat(17)}`])(
  '%j is not a place',
  (text) => expect(parsePlace(text)).toBeUndefined(),
);

test('an option from a later version is dropped, and a broken escape is no link', () => {
  expect(parsePlace('map?view=hologram&zoom=3')).toEqual({ kind: 'map' });
  expect(parseLink('#/a%/overview')).toBeUndefined();
});

test('any name survives a link, through a real URL, and the text form', () => {
  const { pick } = seededRandom(1);
  const pieces = [
    'a',
    '~abcdef',
    '/',
    '?',
    '#',
    '%',
    '%3F',
    '%25',
    ':',
    '&',
    '=',
    '+',
    'x y',
    'é',
    '😀',
    '(',
    ')',
    '$',
    '[]',
  ];
  const name = () => Array.from({ length: 4 }, () => pick(pieces)).join('');
  for (let round = 0; round < 500; round++) {
    const place = { kind: 'objects', className: name(), text: name() };
    const link = { fileName: name(), place, ...(round % 2 && { identity: '0a1b2c' }) };
    expect(parseLink(new URL(formatLink(link), 'https://example.com/').href)).toEqual(link);
    expect(parsePlace(formatPlace(place))).toEqual(place);
  }
});

test('the place of a package lists its own classes and no others', () => {
  const names = ['Main', 'shop.Cart', 'shop.x.Order', 'shopfront.Main', 'café.Menu'];
  const listed = (name) => names.filter(nameFilter(placeOfPackage(name).filter, names));
  expect(['shop', 'café', '(default package)'].map(listed)).toEqual([['shop.Cart'], ['café.Menu'], ['Main']]);
});
