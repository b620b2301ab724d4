import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { executable, onPath } from './programs';

export interface Jdk {
  version: number;
  home: string;
}

const CACHE = join(tmpdir(), `holdfast-test-dumps-${userInfo().uid}`);
const JDK_FOLDERS = [
  '/usr/lib/jvm',
  '/Library/Java/JavaVirtualMachines',
  ...(process.env.JDK_FOLDERS?.split(',') ?? []),
];

function findJdks(): Jdk[] {
  const homes = [
    process.env.JAVA_HOME ?? [],
    onPath('javac').map((javac) => resolve(realpathSync(javac), '../..')),
    JDK_FOLDERS.filter((folder) => existsSync(folder))
      .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
      .flatMap((home) => [home, join(home, 'Contents/Home')]),
  ].flat();
  const byVersion = new Map<number, Jdk>();
  for (const home of homes) {
    if (![join('bin', executable('javac')), 'release'].every((file) => existsSync(join(home, file))))
      continue;
    const version = Number(
      /JAVA_VERSION="(?:1\.)?(\d+)/.exec(readFileSync(join(home, 'release'), 'utf8'))?.[1],
    );
    if (version >= 8) byVersion.set(version, { version, home });
  }
  return [...byVersion.values()].sort((a, b) => a.version - b.version);
}

/** One JDK of each installed version, oldest first. */
export const jdks = findJdks();
const defaultJdk = jdks.find(({ version }) => version >= 17);
/** For `describe.skipIf(!hasJdk)`. */
export const hasJdk = defaultJdk !== undefined;

const DUMPER = `
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.*;
import javax.management.ObjectName;

public class Dump {
  public static void now() throws Exception { write(true); }
  public static void withGarbage() throws Exception { write(false); }

  private static void write(boolean live) throws Exception {
    if (live) {
      Object histogram = ManagementFactory.getPlatformMBeanServer().invoke(
          new ObjectName("com.sun.management:type=DiagnosticCommand"), "gcClassHistogram",
          new Object[] {null}, new String[] {String[].class.getName()});
      Files.write(Paths.get("heap.hprof.histogram"), histogram.toString().getBytes("UTF-8"));
    }
    ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap("heap.hprof", live);
    Runtime.getRuntime().halt(0);
  }
}`;

/**
 * Runs a Java program and returns the path of its dump, which is kept between runs. The source declares a class
 * `Main`, and calls `Dump.now()` (or `Dump.withGarbage()`), which also ends it. `now` leaves the JVM's own class
 * histogram in `<path>.histogram`.
 */
export async function javaDump(source: string, { jdk = defaultJdk!, flags = [] as string[] } = {}) {
  const key = createHash('sha256')
    .update(JSON.stringify([DUMPER, source, jdk, flags]))
    .digest('hex');
  const folder = join(CACHE, key.slice(0, 20));
  const dump = join(folder, 'heap.hprof');
  if (existsSync(dump)) return dump;

  mkdirSync(CACHE, { recursive: true });
  const cwd = mkdtempSync(join(CACHE, 'making-'));
  // An empty environment, because a dump can hold every variable in it.
  const run = (tool: string, args: string[]) =>
    promisify(execFile)(join(jdk.home, 'bin', tool), args, { cwd, env: {} });
  try {
    writeFileSync(join(cwd, 'Main.java'), source);
    writeFileSync(join(cwd, 'Dump.java'), DUMPER);
    await run('javac', [
      '-J-XX:TieredStopAtLevel=1',
      '-encoding',
      'UTF-8',
      '-g',
      '-d',
      '.',
      'Main.java',
      'Dump.java',
    ]);
    await run('java', ['-Xmx512m', ...flags, '-cp', '.', 'Main']);
    if (!existsSync(join(cwd, 'heap.hprof'))) throw new Error('The program ended without calling Dump.now()');
    // Another test file may have made the same dump meanwhile.
    if (!existsSync(dump)) renameSync(cwd, folder);
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
  return dump;
}
