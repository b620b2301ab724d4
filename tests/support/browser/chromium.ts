import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { onPath } from '../programs';

const PROGRAMS = ['chromium', 'google-chrome', 'google-chrome-stable', 'chrome', 'microsoft-edge'];
const USUAL_PLACES = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
  'C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe',
];

export function findChromium() {
  if (process.env.CHROMIUM) return process.env.CHROMIUM;
  // A snap has a temporary folder of its own, so it cannot see the files that tests drop on it.
  const usable = (file: string) => existsSync(file) && !realpathSync(file).endsWith('/snap');
  return [chromium.executablePath(), ...PROGRAMS.flatMap(onPath), ...USUAL_PLACES].find(usable);
}

const run = (program: string, ...args: string[]) => spawnSync(program, args, { stdio: 'inherit' });

/** Vitest's global setup for the browser tests. */
export function setup() {
  if (findChromium()) return;
  // Root in a bare container also lacks the libraries that Playwright's build needs, and Debian's brings them.
  if (process.getuid?.() === 0 && existsSync('/etc/debian_version')) {
    console.log("No browser found: installing Debian's Chromium.");
    run('apt-get', 'update', '-qq');
    run('apt-get', 'install', '-qqy', '--no-install-recommends', 'chromium');
  }
  if (findChromium()) return;
  console.log("No browser found: downloading Playwright's Chromium.");
  run(
    process.execPath,
    join('node_modules', 'playwright-core', 'cli.js'),
    'install',
    '--no-shell',
    'chromium',
  );
  if (!findChromium()) throw new Error('Install Chromium or Chrome, or set CHROMIUM to its path.');
}
