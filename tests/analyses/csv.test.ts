import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { toCsv } from '../../src/analyses/listing/csv';

const roundTrip = (cell) => Papa.parse(toCsv([[cell, 1]]), { delimiter: ',' }).data[0][0];

test.each(['=1+1', '+1', '-1+1', '@SUM(A1)', '\t=1', '\r=1', '  =1', '=1\n+1', '-1\n=2'])(
  '%j is defused',
  (text) => {
    expect(roundTrip(text)).toBe(`'${text}`);
  },
);

test.each(['a,b', 'say "hi"', 'two\nlines', 'a=b', '-9223372036854775808', 'é😀'])('%j is kept', (text) => {
  expect(roundTrip(text)).toBe(text);
});

test('numbers are bare, text is quoted, and pages join', () => {
  expect(toCsv([[-5, 2n ** 60n, 'a;=1', null]]) + toCsv([]) + toCsv([[true]])).toBe(
    '-5,1152921504606846976,"a;=1",\r\ntrue\r\n',
  );
});
