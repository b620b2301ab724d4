import { parseArgs } from 'node:util';
import { absolutePath, existingFile } from '../disk/dump-paths';
import { EXIT, type ExitCode, interrupted, print } from '../terminal';
import { reachWindow } from '../window/reach-window';
import { chosenApp } from '../window/window-settings';

/** `holdfast [DUMP…]` */
export default async function open(args: string[]): Promise<ExitCode> {
  const { values, positionals } = parseArgs({
    args,
    options: { app: { type: 'string' } },
    allowPositionals: true,
  });
  const paths = positionals.map((path) => existingFile(absolutePath(path)));
  const app = chosenApp(values.app);
  const stopping = interrupted();
  const { desk, own } = await reachWindow();
  const { link, wasPaired } = await desk.present({ paths, app, summon: true });
  await print(
    wasPaired
      ? `Holdfast is open in a window already. This link pairs another, once:\n  ${link}`
      : `Opening Holdfast. If no window appears, open this link, which works once:\n  ${link}`,
  );
  if (!own) return EXIT.done;
  own.desk.window().then(
    () => print('Paired. The window reads dumps through this command; Ctrl+C ends it.'),
    () => print('No window has paired yet. The link still works.'),
  );
  await stopping;
  await own.stop();
  return EXIT.done;
}
