// npm runs `prepare` to make a package, from a git URL or for `npm pack`, and also whenever a clone's own
// dependencies are installed. Only the first needs a build.
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join, sep } from 'node:path';

const { env } = process;
const here = process.cwd();
const isGlobal = Boolean(env.npm_config_global);
const isNpmsClone = basename(here).startsWith('git-clone');
const startedHere = (realpathSync(env.INIT_CWD) + sep).startsWith(here + sep);
const onlyInstalls =
  startedHere && ['ci', 'install', 'update'].includes(env.npm_command) && (isNpmsClone || !isGlobal);

if (!onlyInstalls) {
  if (isNpmsClone && isGlobal) undoGlobalLink();
  // Scripts read the tarball's name from the stdout of `npm pack`.
  const run = (line) => execSync(line, { stdio: ['ignore', 2, 2] });
  if (!existsSync('node_modules/vite'))
    run('npm ci --global=false --dry-run=false --include=dev --ignore-scripts');
  run('npm run build');
}

/**
 * For `npm install --global git+…`, npm means to install its clone's dependencies, but passes `--global` on. That
 * links the clone into the package's place instead, so the package would be unpacked over itself and then deleted.
 */
function undoGlobalLink() {
  const place = join(
    env.npm_config_global_prefix,
    process.platform === 'win32' ? '' : 'lib',
    'node_modules/holdfast',
  );
  if (!existsSync(place) || realpathSync(place) !== here) return;
  unlinkSync(place);
  mkdirSync(place);
}
