import { type ChildProcess, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import open from 'open';

/** Rejects if the browser does not start. It never resolves: whether it worked shows when a window pairs. */
export async function launchBrowser(url: string): Promise<never> {
  const { BROWSER: setting } = process.env;
  if (setting === 'none') throw new Error('BROWSER is none');
  const browser = setting ? startProgram(setting, url) : await open(url);
  return new Promise((_, reject) => {
    const onExit = (code: number | null) => code && reject(new Error(`its launcher exited with ${code}`));
    browser.on('error', reject).on('exit', onExit).unref();
    onExit(browser.exitCode);
  });
}

/** A program's path, or a program and its arguments. The address goes last, or in place of `%s`. */
function startProgram(setting: string, url: string): ChildProcess {
  const [program, ...args] = existsSync(setting) ? [setting] : setting.trim().split(/\s+/);
  const withUrl = args.includes('%s') ? args.map((arg) => (arg === '%s' ? url : arg)) : [...args, url];
  // The browser is the person's, and Ctrl+C here must not close it.
  return spawn(program, withUrl, { detached: true, stdio: 'ignore' });
}
