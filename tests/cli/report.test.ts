import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SCENARIOS } from '../leaks/android-app';
import { BUILT_COMMAND, newHome } from '../support/command';
import { onPath } from '../support/programs';
import { MAPPING, PASSWORD, shop } from './shop';

const { bytes } = shop();
const leaking = SCENARIOS['two-apart']().dump.bytes();

test('the report goes to stdout or a file, with what was noted and no heap values', async () => {
  const { run, call, write, folder } = newHome();
  await call(
    'take_note',
    { heapDump: write('a.hprof', bytes), place: 'overview', text: 'Seen before' },
    { env: { HOLDFAST_VALUES: 'none' } },
  );
  const { code, stdout, stderr } = await run(['report', 'a.hprof']);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(stdout).toMatch(/^# Heap report: a\\?\.hprof[^]*Seen before/);
  expect(stdout).not.toContain(PASSWORD);
  expect(await run(['report', 'a.hprof', '--out', 'a.html'])).toEqual({ code: 0, stdout: '', stderr: '' });
  expect(readFileSync(join(folder, 'a.html'), 'utf8')).toMatch(/^<!doctype html/i);
});

test('--fail-on-leak fails on a leak, and on a dump that could hide one', async () => {
  const { run, write } = newHome();
  write('leak.hprof', leaking);
  write('cut.hprof', bytes.subarray(0, -40));
  expect(await run(['report', 'leak.hprof'])).toMatchObject({ code: 0, stderr: '' });
  const leak = await run(['report', 'leak.hprof', '--fail-on-leak']);
  expect(leak).toMatchObject({ code: 3, stdout: expect.stringContaining('MainActivity') });
  expect(leak.stderr).toMatch(/1 leak:\n.*Holder\.activity/);
  const clean = ['report', write('a.hprof', bytes), '--fail-on-leak'];
  expect(await run(clean)).toMatchObject({ code: 1, stderr: expect.stringContaining('obfuscated') });
  expect(await run([...clean, '--mapping', write('mapping.txt', MAPPING)])).toMatchObject({
    code: 0,
    stderr: '',
  });
  const cut = await run(['report', 'cut.hprof', '--fail-on-leak', '--mapping', 'mapping.txt']);
  expect(cut).toMatchObject({ code: 1, stderr: expect.stringContaining('cannot be ruled out') });
});

test('a slip is reported, and costs no dump', async () => {
  const { run, write, folder } = newHome();
  const dump = write('heap', bytes);
  write('text.hprof', 'not a dump');
  const cases = [
    [['gone.hprof'], join(folder, 'gone.hprof')],
    [['text.hprof'], /heap dump|HPROF/],
    [['heap', '--out', 'heap'], 'names a dump'],
    [['heap', '--out', 'none/a.md'], 'no folder'],
    [['heap', '--values', 'some'], 'none, masked, all'],
  ] as const;
  for (const [args, message] of cases) {
    expect(await run(['report', ...args])).toEqual({
      code: 1,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
  }
  expect(new Uint8Array(readFileSync(dump))).toEqual(bytes);
});

test.runIf(process.platform === 'linux' && onPath('script').length > 0)(
  'a terminal gets a progress bar',
  () => {
    const { write, env } = newHome();
    const line = `node ${BUILT_COMMAND} report ${write('a.hprof', bytes)}`;
    const { stdout } = spawnSync('script', ['-qec', line, '/dev/null'], { env, encoding: 'utf8' });
    expect(stdout).toMatch(/░ +0% reading: a\.hprof[^]*\[K# Heap report/);
  },
);
