// Runs Shopfront.java and writes its heap to public/sample.hprof.gz. Needs JDK 17 or later on PATH.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, hostname, release, tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';

const SAMPLE = join(import.meta.dirname, '../../../public/sample.hprof.gz');
const PROPERTIES = ['-Duser.name=shop', '-Duser.home=/srv/shopfront', '-Dos.version=1'];
const folder = realpathSync(mkdtempSync(join(tmpdir(), 'hf-')));
const run = (tool, ...args) => execFileSync(tool, args, { cwd: folder });

async function takeDump() {
  run('javac', '-g', '-d', 'classes', join(import.meta.dirname, 'Shopfront.java'));
  // With a runtime of its own, every path in the heap starts with this one folder.
  run('jlink', '--add-modules', 'java.base', '--output', 'jre');
  // An empty environment, because a dump can hold every variable in it.
  const server = spawn(
    join(folder, 'jre/bin/java'),
    ['-Xmx256m', ...PROPERTIES, '-cp', 'classes', 'shop.Shopfront'],
    {
      cwd: folder,
      env: {},
      stdio: ['ignore', 'pipe', 'inherit'],
    },
  );
  try {
    await once(server.stdout, 'readable');
    run('jcmd', String(server.pid), 'GC.heap_dump', 'heap.hprof');
  } finally {
    server.kill();
  }
  return readFileSync(join(folder, 'heap.hprof'), 'latin1');
}

/** A string's array as HPROF writes it. A short name such as `root` is also part of many innocent words. */
const wholeString = (text) => `\0\0\0${String.fromCharCode(text.length)}\x08${text}`;

try {
  const standIn = '/srv/shopfront'.padEnd(folder.length, '_').slice(0, folder.length);
  const dump = (await takeDump()).replaceAll(folder, standIn);
  const traces = [
    folder,
    `${homedir()}/`,
    release(),
    ...[homedir(), hostname(), userInfo().username].map(wholeString),
  ];
  const found = traces.filter((trace) => dump.includes(trace));
  if (found.length > 0) throw new Error(`The dump tells of this machine: ${JSON.stringify(found)}`);
  writeFileSync(SAMPLE, gzipSync(Buffer.from(dump, 'latin1'), { level: 9 }));
} finally {
  rmSync(folder, { recursive: true });
}
