import { rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { gzipInMembers, temporaryFile, temporaryFolder } from '../support/files';
import { HprofBuilder } from '../support/hprof-builder';
import { inProcessDumps, newProfile } from '../support/in-process-dumps';
import { dumpHolding } from '../support/small-dumps';

const { bytes, holder } = dumpHolding('first text');
const pick = (path) => ({ file: path, handle: path });
const cached = (dump) => expect.poll(() => dump.state.value).toBe('ready');

async function open(dumps, path, options?) {
  const [dump] = await dumps.openFiles([pick(path)], options);
  await dump.readable();
  return dump;
}

async function textIn(dump) {
  const { objects } = await dump.ask('findObjects', { text: ' text' });
  return objects[0]?.text;
}

/** A profile that has cached the file. */
async function visited(path) {
  const profile = newProfile();
  const dumps = inProcessDumps(profile);
  await cached(await open(dumps, path));
  dumps.stop();
  return profile;
}

describe('opening', () => {
  it('goes through its states, and answers before the index is cached', async () => {
    const [dump] = await inProcessDumps().openFiles([pick(temporaryFile('heap.hprof', bytes))]);
    const states = [];
    dump.state.subscribe((state) => states.push(state));
    expect(await textIn(dump)).toBe('first text');
    await cached(dump);
    expect(states).toEqual(['indexing', 'saving', 'ready']);
  });

  it('joins an open in flight, and tells namesakes apart', async () => {
    const dumps = inProcessDumps();
    const path = temporaryFile('heap.hprof', bytes);
    const [first, again] = await Promise.all([open(dumps, path), open(dumps, path)]);
    expect(again).toBe(first);
    const other = await open(dumps, temporaryFile('heap.hprof', dumpHolding('other text').bytes));
    expect(other.name.value).toMatch(/^heap\.hprof~[0-9a-f]{6}$/);
    await expect(dumps.openNamed('heap.hprof')).rejects.toThrow(`${first.name.value}, ${other.name.value}`);
    expect(await textIn(await dumps.openNamed(other.name.value))).toBe('other text');
    other.close();
    expect(first.name.value).toBe('heap.hprof');
  });

  it('fails with the cause, harms no other dump, and gives way to a good file of that name', async () => {
    const dumps = inProcessDumps();
    const good = await open(dumps, temporaryFile('good.hprof', bytes));
    await expect(open(dumps, temporaryFile('heap.hprof', ''))).rejects.toThrow('This file is empty');
    await expect(open(dumps, temporaryFolder())).rejects.toThrow('not a regular file');
    expect(await textIn(good)).toBe('first text');
    expect((await open(dumps, temporaryFile('heap.hprof', bytes))).name.value).toBe('heap.hprof');
  });

  it('refuses whoever waits for a dump that is cancelled, or for a question that is', async () => {
    const dumps = inProcessDumps();
    const [dump] = await dumps.openFiles([pick(temporaryFile('heap.hprof', bytes))]);
    await expect(dump.ask('overview', {}, { signal: AbortSignal.abort() })).rejects.toThrow('aborted');
    const waiting = dump.ask('overview', {});
    dump.close();
    await expect(waiting).rejects.toThrow('heap.hprof was closed');
    expect(dumps.open.value).toEqual([]);
  });

  it('joins fragments behind their main file, in numeric order', async () => {
    const folder = temporaryFolder();
    const { bytes } = dumpHolding('first text', 16, { segmentBytes: 64 });
    const starts = [0];
    for (let at = 31; at < bytes.length; at += 9 + Buffer.from(bytes).readUInt32BE(at + 5)) {
      if (bytes[at] === 0x1c) starts.push(at);
    }
    expect(starts.length).toBeGreaterThan(11);
    const paths = starts.map((start, part) => {
      const path = join(folder, part === 0 ? 'heap.hprof' : `heap.hprof.p${part - 1}`);
      writeFileSync(path, bytes.subarray(start, starts[part + 1]));
      return path;
    });
    const opened = await inProcessDumps().openFiles(paths.sort().reverse().map(pick));
    expect(opened.map((dump) => dump.fileName)).toEqual(['heap.hprof']);
    expect([await textIn(opened[0]), opened[0].warnings.value]).toEqual(['first text', []]);
  });

  it('reopens with another accounting or snapshot, under which an earlier snapshot has its own identity', async () => {
    const builder = new HprofBuilder({ runtime: 'jdk6' });
    builder.root(builder.instance('app.First', {}), 'unknown');
    builder.snapshot();
    builder.root(builder.instance('app.Second', {}), 'unknown');
    const dump = await open(inProcessDumps(), temporaryFile('two.hprof', builder.bytes()));
    const last = dump.identity.value;
    await dump.reopen({ accounting: 'mat', snapshot: 1 });
    expect(dump.summary.value).toMatchObject({ accounting: 'mat', snapshot: 1 });
    expect(dump.identity.value).not.toBe(last);
    await expect(dump.reopen({ snapshot: 3 })).rejects.toThrow('There is no snapshot 3');
    await dump.reopen({ snapshot: 2 });
    expect([dump.identity.value, dump.summary.value.accounting]).toEqual([last, 'mat']);
  });
});

describe('on a later visit', () => {
  it('a dump opens with no file, asks for it when needed, and takes only the same one', async () => {
    const dumps = inProcessDumps(await visited(temporaryFile('heap.hprof', bytes)), { permitted: false });
    const dump = await dumps.openNamed('heap.hprof');
    expect([dump.fromCache.value, dump.fileAccess.value]).toEqual([true, 'detached']);
    expect((await dump.ask('histogram', { filter: 'app.Holder' })).rows).toMatchObject([{ objects: 1 }]);
    await expect(textIn(dump)).rejects.toThrow('Allow access');
    expect(dump.fileAccess.value).toBe('wanted');
    await expect(dump.reopen({ accounting: 'mat' })).rejects.toThrow('needs its file');
    await expect(
      dump.attach([pick(temporaryFile('heap.hprof', dumpHolding('other text').bytes))]),
    ).rejects.toThrow('is not the dump that was indexed');
    expect(await dump.requestFile()).toBe(true);
    expect([await textIn(dump), dump.fromCache.value]).toEqual(['first text', true]);
  });

  it('an edit that the fingerprint misses is indexed again, under the same identity', async () => {
    const large = Buffer.from(dumpHolding('first text', 1 << 20).bytes);
    const path = temporaryFile('heap.hprof', large);
    const profile = await visited(path);
    writeFileSync(path, large.fill(1, 80_000, 80_100));
    utimesSync(path, 1, 1);
    const [{ identity }] = await profile.recent.list();
    const dump = await inProcessDumps(profile).openNamed('heap.hprof');
    expect([dump.fromCache.value, dump.identity.value]).toEqual([false, identity]);
  });

  it('a file that was replaced is never read with the old index', async () => {
    const path = temporaryFile('heap.hprof', bytes);
    const profile = await visited(path);
    writeFileSync(path, dumpHolding('other text').bytes);
    const dump = await inProcessDumps(profile).openNamed('heap.hprof');
    expect([dump.fromCache.value, dump.fileAccess.value]).toEqual([true, 'detached']);
  });

  it('an archive is read from its unpacked copy, with its warning, even once the file is gone', async () => {
    const path = temporaryFile('heap', gzipInMembers(bytes, 500).subarray(0, -3));
    const profile = await visited(path);
    rmSync(path);
    const dump = await inProcessDumps(profile).openNamed('heap', { accounting: 'mat' });
    expect([await textIn(dump), dump.warnings.value]).toEqual([
      'first text',
      [expect.stringContaining('cut off')],
    ]);
  });

  it('a dump that is no longer cached asks for its file, and then opens', async () => {
    const dumps = inProcessDumps(await visited(temporaryFile('heap.hprof', bytes)), { permitted: false });
    await dumps.loaded;
    await dumps.library.forgetIndex(dumps.recent.value[0].fingerprint);
    await expect(dumps.openNamed('heap.hprof')).rejects.toThrow('no cached index');
    await dumps.open.value[0].requestFile();
    expect(await textIn(dumps.open.value[0])).toBe('first text');
  });

  it('a mapping is remembered, and one that is none or does not fit changes nothing', async () => {
    const profile = newProfile();
    const path = temporaryFile('heap.hprof', bytes);
    const dump = await open(inProcessDumps(profile), path);
    const use = (name, text) => dump.useMapping({ name, content: new Blob([text]) }, 'all');
    expect(await use('mapping.txt', 'shop.Cart -> app.Holder:\n')).toBeUndefined();
    await expect(use('list.txt', 'a shopping list')).rejects.toThrow('not an R8 or ProGuard mapping');
    expect(await use('other.txt', 'other.Thing -> x.y:\n')).toContain('renames none');
    expect(dump.options.value.mapping.name).toBe('mapping.txt');
    for (const each of [dump, await open(inProcessDumps(profile), path)]) {
      expect(await each.ask('describeObject', { object: holder })).toMatchObject({ className: 'shop.Cart' });
    }
  });
});

describe('while a dump is open', () => {
  it('losing the file leaves the index', async () => {
    const path = temporaryFile('heap.hprof', bytes);
    const dump = await open(inProcessDumps(), path);
    rmSync(path);
    expect((await dump.ask('findObjects', { className: 'java.lang.String' })).total).toBeGreaterThan(0);
    await expect(textIn(dump)).rejects.toThrow('Allow access');
  });

  it('losing the cache makes it index again, and the question is still answered', async () => {
    const path = temporaryFile('heap.hprof', bytes);
    const profile = await visited(path);
    const dump = await open(inProcessDumps(profile), path);
    await profile.cache.remove((await profile.cache.list()).map(({ key }) => key));
    expect([await textIn(dump), dump.fromCache.value]).toEqual(['first text', false]);
  });
});
