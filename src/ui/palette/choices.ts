import { Box, Braces, FileBox, History, Link, TextSearch } from 'lucide-preact';
import type { HistogramRow } from '../../analyses/classes/histogram';
import { packageOf, simpleName, type Obj } from '../../heap/obj';
import { formatBytes, nameOf, plural } from '../../heap/wording';
import { formatLink, parseLink } from '../../investigation/link';
import { normalAddress } from '../../investigation/place';
import { dumps } from '../../tools/dumps/browser-dumps';
import { activeDump, go, showDump } from '../navigation/navigation';
import type { Tab } from '../navigation/tab';
import { openRecent } from '../opening/open-files';
import { actionsFor } from '../panes/object-actions';
import { LISTED_SCREENS, titleOf } from '../screens';
import { GENERAL_COMMANDS, TAB_COMMANDS, type Command } from './commands';

export interface Choice extends Command {
  detail?: string;
  /** It depends on what the dump answers for the text. */
  fromDump?: boolean;
}

interface Surroundings {
  /** Set when its dump is readable. */
  tab?: Tab;
  /** The object in the side panes. */
  obj?: Obj | null;
  /** Those that the dump found for the text. */
  classes?: HistogramRow[];
  /** Of those that it found with no instances to list. */
  classObjects?: Obj[];
}

/** What the palette offers for a text, best first. */
export function choicesFor(
  text: string,
  { tab, obj, classes = [], classObjects = [] }: Surroundings,
): Choice[] {
  const link = parseLink(text);
  if (link) {
    const label = `${titleOf(link.place)} in ${link.fileName}`;
    return [{ label, icon: Link, run: () => (location.hash = formatLink(link)) }];
  }
  const address = tab && normalAddress(text);
  if (address) return [{ label: `Object ${address}`, icon: Box, run: () => go({ kind: 'object', address }) }];

  const words = text.toLowerCase().split(/\s+/);
  const named = [...screens(tab), ...otherDumps(), ...commands(tab, obj)];
  const rank = ({ label }: Choice) => {
    const lower = label.toLowerCase();
    return Number(lower === text.toLowerCase()) + Number(lower.startsWith(words[0]));
  };
  const matching = named.filter(({ label }) => words.every((word) => label.toLowerCase().includes(word)));
  const ranked = [...matching, ...classes.map(classChoice), ...classObjects.map(classObjectChoice)].sort(
    (a, b) => rank(b) - rank(a),
  );
  if (!tab || !text) return ranked;
  return [
    ...ranked,
    {
      label: `Strings that contain “${text}”`,
      icon: TextSearch,
      fromDump: true,
      run: () => go({ kind: 'objects', text }),
    },
  ];
}

const screens = (tab: Tab | undefined): Choice[] =>
  LISTED_SCREENS.filter(({ dumpless }) => tab ?? dumpless).map(({ title, icon, place }) => ({
    label: title,
    icon,
    run: () => go(place),
  }));

function otherDumps(): Choice[] {
  const open = dumps.open.value;
  const closed = dumps.recent.value.filter(
    ({ fingerprint }) => !open.some(({ origin }) => origin.fingerprint === fingerprint),
  );
  return [
    ...open
      .filter((dump) => dump !== activeDump.value)
      .map((dump) => ({ label: dump.name.value, detail: 'open', icon: FileBox, run: () => showDump(dump) })),
    ...closed.map((dump) => ({
      label: dumps.recentName(dump),
      detail: 'recent',
      icon: History,
      run: () => openRecent(dump),
    })),
  ];
}

function commands(tab: Tab | undefined, obj: Obj | null | undefined): Choice[] {
  if (!tab) return GENERAL_COMMANDS;
  const onObject = obj
    ? actionsFor(obj).map((action) => ({
        ...action,
        detail: nameOf(obj),
        run: () => action.run(obj, tab.dump),
      }))
    : [];
  return [
    ...onObject,
    ...TAB_COMMANDS.map((command) => ({ ...command, run: () => command.run(tab) })),
    ...GENERAL_COMMANDS,
  ];
}

const classObjectChoice = ({ classObjectOf = '', address, retainedBytes }: Obj): Choice => ({
  label: simpleName(classObjectOf),
  detail: [packageOf(classObjectOf), 'no instances', `retains ${formatBytes(retainedBytes)}`]
    .filter(Boolean)
    .join(' · '),
  icon: Box,
  fromDump: true,
  run: () => go({ kind: 'object', address }),
});

const classChoice = ({ className, objects, shallowBytes }: HistogramRow): Choice => ({
  label: simpleName(className),
  detail: [packageOf(className), plural(objects, 'object'), formatBytes(shallowBytes)]
    .filter(Boolean)
    .join(' · '),
  icon: Braces,
  fromDump: true,
  run: () => go({ kind: 'objects', className }),
});
