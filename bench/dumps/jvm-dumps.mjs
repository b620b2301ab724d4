import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { fromTests } from '../harness.mjs';

const { jdks } = await fromTests('java.ts');
const PROGRAM = fileURLToPath(new URL('Workloads.java', import.meta.url));
const FOLDER = process.env.BENCH_DUMPS ?? join(tmpdir(), 'holdfast-bench');

/** The file of this name, which `write` makes unless an earlier run has. */
export async function kept(name, write) {
  const path = join(FOLDER, name);
  if (!existsSync(path)) {
    const partial = join(FOLDER, `partial-${name}`);
    mkdirSync(dirname(path), { recursive: true });
    rmSync(partial, { force: true });
    await write(partial);
    renameSync(partial, path);
  }
  return path;
}

/** A real JVM's dump of one of the shapes in `Workloads.java`. */
export function jvmDump(shape, millions, { seed = 1, flags = [], gzip = false } = {}) {
  const jdk = jdks.find(({ version }) => version >= 17);
  if (!jdk) throw new Error('The benchmark makes its dumps with a JDK, 17 or later.');
  const name = [shape, millions, ...flags.map((flag) => flag.replace(/\W/g, '')), seed].join('-');
  return kept(`${name}.hprof${gzip ? '.gz' : ''}`, (path) => {
    const args = ['-XX:MaxRAMPercentage=60', ...flags, PROGRAM, shape, millions, seed, path].map(String);
    // An empty environment, because a dump can hold every variable in it.
    execFileSync(join(jdk.home, 'bin/java'), args, { env: {}, stdio: 'inherit' });
  });
}
