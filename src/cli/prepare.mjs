// npm runs `prepare` to make a package, from a git URL or for `npm pack`, and also whenever a clone's own
// dependencies are installed. Only the first needs a build.
import { execSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { sep } from 'node:path';

const { npm_command: command, npm_config_global: isGlobal, INIT_CWD: startedIn } = process.env;
const startedHere = (realpathSync(startedIn) + sep).startsWith(process.cwd() + sep);

if (!startedHere || isGlobal || !['ci', 'install', 'update'].includes(command)) {
  // `npm pack` prints the tarball's name, and nothing else may be on its stdout.
  const run = (line) => execSync(line, { stdio: ['ignore', 2, 2] });
  // A global install leaves a git clone without the tools to build it.
  if (!existsSync('node_modules/vite'))
    run('npm ci --global=false --dry-run=false --include=dev --ignore-scripts');
  run('npm run build');
}
