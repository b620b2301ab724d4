import {
  Anchor,
  Copy,
  Database,
  Gavel,
  Link,
  List,
  NotebookPen,
  Scissors,
  Sparkles,
  Star,
  type LucideIcon,
} from 'lucide-preact';
import type { Obj } from '../../heap/obj';
import { queryForClass, queryForObjects } from '../../sql/starters';
import type { OpenDump } from '../../tools/dumps/open-dump';
import { toggleStar } from '../investigation/recorded';
import { editVerdict } from '../leaks/verdict-dialog';
import { go, urlOf } from '../navigation/navigation';
import { editNote } from '../notes/editing';
import { openInSql } from '../sql/open-in-sql';
import { copyText, reportFailure } from '../widgets/toast';

export interface ObjectAction {
  label: string;
  icon: LucideIcon;
  /** Default: for every object. */
  appliesTo?(obj: Obj): boolean;
  run(obj: Obj, dump: OpenDump): void;
}

/** What can be done with an object. The object pane's menu and the palette both offer these. */
const OBJECT_ACTIONS: ObjectAction[] = [
  {
    label: 'Ask about this',
    icon: Sparkles,
    run: (obj, dump) =>
      void import('../chat/ask-about').then(({ askAbout }) => askAbout(obj, dump)).catch(reportFailure),
  },
  { label: 'Star or unstar', icon: Star, run: ({ address }, dump) => toggleStar(dump, address) },
  {
    label: 'Write a note on it',
    icon: NotebookPen,
    run({ address }, dump) {
      go({ kind: 'object', address }, { dump });
      editNote();
    },
  },
  { label: 'Record a verdict on it', icon: Gavel, run: editVerdict },
  {
    label: 'Plan how to free it',
    icon: Scissors,
    run: ({ address }, dump) => go({ kind: 'fix', target: address }, { dump }),
  },
  {
    label: 'Plan how to free every instance of its class',
    icon: Scissors,
    run: (obj, dump) => go({ kind: 'fix', target: obj.classObjectOf ?? obj.className }, { dump }),
  },
  {
    label: 'List the instances of its class',
    icon: List,
    run: (obj, dump) => go({ kind: 'objects', className: obj.classObjectOf ?? obj.className }, { dump }),
  },
  { label: 'Open in SQL', icon: Database, run: (obj, dump) => openInSql(queryForObjects([obj]), dump) },
  {
    label: 'Open its class in SQL',
    icon: Database,
    run: (obj, dump) => openInSql(queryForClass(obj.classObjectOf ?? obj.className), dump),
  },
  {
    label: 'See who keeps the instances of its class',
    icon: Anchor,
    run: (obj, dump) => go({ kind: 'retention', of: obj.classObjectOf ?? obj.className }, { dump }),
  },
  {
    label: 'List what would be freed with it',
    icon: Anchor,
    appliesTo: ({ strength }) => strength !== 'unreachable',
    run: ({ address }, dump) => go({ kind: 'retention', of: address, view: 'retained' }, { dump }),
  },
  {
    label: 'Copy a link to it',
    icon: Link,
    run: ({ address }, dump) => copyText(urlOf({ kind: 'object', address }, dump), 'the link'),
  },
  { label: 'Copy its address', icon: Copy, run: ({ address }) => copyText(address, address) },
  {
    label: 'Copy its class name',
    icon: Copy,
    run: (obj) => copyText(obj.classObjectOf ?? obj.className, 'the class name'),
  },
];

export const actionsFor = (obj: Obj): ObjectAction[] =>
  OBJECT_ACTIONS.filter((action) => action.appliesTo?.(obj) ?? true);
