import type { Heap } from '../../heap/heap';
import { simpleName, type Obj } from '../../heap/obj';
import { formatBytes, formatPercent, nameOf } from '../../heap/wording';
import { isPlatform } from '../../heap/platform-classes';
import { isCollection, type Content } from './accumulation';
import type { Finding, Keeping } from './find-suspects';
import { countPhrase, listPhrase, objectPhrase, threadPhrase, type Phrase, type Sentence } from './sentence';

export interface Wording {
  /** Who holds how much. */
  headline: Sentence;
  /** What that is made of, and how it is kept. */
  detail: Sentence;
  /** It is the runtime's own, and stands out only because the heap is small. */
  isUsual?: true;
}

/** An idle JVM takes about 3 MB, and the Android framework's share of an app is a few times that. */
const MOST_USUAL_BYTES = 8e6;
/** What a loaded class and its constants take, on average, with nothing in its static fields. */
const USUAL_CLASS_BYTES = 2000;
const MOST_CONTENTS = 3;

export function wordingOf(heap: Heap, finding: Finding, inUse: number): Wording {
  const { subject, detail } = finding.members ? groupWording(heap, finding) : singleWording(heap, finding);
  const { heldBytes, accumulationPoint: point, members, biggestMembers } = finding;
  const share = formatPercent(heldBytes / inUse);
  const isJustClasses =
    finding.className === 'java.lang.Class' && members && heldBytes / members < USUAL_CLASS_BYTES;
  const isUsual = heldBytes < MOST_USUAL_BYTES && (isJustClasses || namesIn(finding).every(isPlatform));
  const { strength } = biggestMembers?.[0] ?? point;
  const headline = [
    ...subject,
    members ? ' hold ' : ' holds ',
    { text: formatBytes(heldBytes), style: 'strong' } as const,
    `, ${share} of the ${formatBytes(inUse)} in use.`,
  ];
  if (strength === 'finalizer')
    detail.push(' It is waiting to be finalized: the finalizer thread may be stuck, or too slow.');
  else if (isFinalizerBacklog(biggestMembers?.[0] ?? point))
    detail.push(' These wait to be finalized: the finalizer thread may be stuck, or too slow.');
  else if (strength)
    detail.push(` Only ${strength} references keep it, so the collector can free it before memory runs out.`);
  if (isUsual) detail.push(' This is the runtime’s own, and usual in so small a heap.');
  return { headline, detail, ...(isUsual && { isUsual }) };
}

/** A `Finalizer` retains its object only once nothing else does. */
const isFinalizerBacklog = ({ className, shallowBytes, retainedBytes }: Obj) =>
  /^java\.lang\.ref\.Finalizer(?:Reference)?$/.test(className) && retainedBytes > shallowBytes;

function namesIn(finding: Finding): string[] {
  const { className, accumulationPoint, heldBy, contents, payload, biggestMembers = [] } = finding;
  const objects = [accumulationPoint, ...biggestMembers, ...(heldBy ? [heldBy.owner] : [])];
  return [
    className,
    ...objects.map((obj) => obj.classObjectOf ?? obj.className),
    ...contents.map((content) => content.className),
    ...(payload ? [payload.className] : []),
    ...(heldBy?.frame ? [heldBy.caller ?? heldBy.frame] : []),
  ];
}

const fieldPhrase = ({ field, target }: Keeping): Phrase => ({
  text: field!,
  address: target.address,
  style: 'code',
});

/** `the static field Main.cache`, `a local variable of thread "main"`. */
function keepingPhrase(keeping: Keeping): Sentence {
  if (keeping.field) return [keeping.isStatic ? 'the static field ' : 'the field ', fieldPhrase(keeping)];
  return ['a local variable of thread ', threadPhrase(keeping.owner)];
}

function framePhrase({ frame, caller }: Partial<Keeping> = {}): Sentence {
  if (!frame) return [];
  const from: Sentence = caller ? [', called from ', { text: caller, style: 'code' }] : [];
  return [' The variable is in ', { text: frame, style: 'code' }, ...from, '.'];
}

function capitalised([first, ...rest]: Sentence): Sentence {
  return [typeof first === 'string' ? first[0].toUpperCase() + first.slice(1) : first, ...rest];
}

function singleWording(heap: Heap, finding: Finding): { subject: Sentence; detail: Sentence } {
  const { accumulationPoint: point, heldBy, isList } = finding;
  const recordOf = ({ className }: Obj) => heap.classes.named(className)[0];
  const is = (obj: Obj, ancestor: string) => heap.classes.extends(recordOf(obj).id, ancestor);
  const inside = [...contentsPhrase(finding), ...payloadPhrase(finding)];

  const loader = [point, heldBy?.owner].find((obj) => obj && is(obj, 'java.lang.ClassLoader'));
  if (loader && (loader === point || finding.contents[0]?.className === 'java.lang.Class'))
    return { subject: ['The class loader ', objectPhrase(loader)], detail: inside };
  if (point.classObjectOf)
    return { subject: ['The ', objectPhrase(point)], detail: ['Its static fields keep it. ', ...inside] };
  if (is(point, 'java.lang.Thread')) return { subject: ['Thread ', threadPhrase(point)], detail: inside };

  const isStored = isCollection(heap, recordOf(point));
  if (heldBy && (isStored || isList)) {
    const isJustAnArray = heldBy.target.address === point.address && isMostlyItself(point);
    const what: Sentence = isStored
      ? ['It refers to one ', objectPhrase(heldBy.target), isJustAnArray ? '.' : '. ']
      : [
          'It leads to a linked list of ',
          { text: simpleName(point.className), className: point.className },
          ' objects. ',
        ];
    return {
      subject: capitalised(keepingPhrase(heldBy)),
      detail: [...what, ...(isJustAnArray ? [] : inside), ...framePhrase(heldBy)],
    };
  }
  const kept = heldBy ? ['It is kept by ', ...keepingPhrase(heldBy), '.', ...framePhrase(heldBy), ' '] : [];
  return {
    subject: [isList ? 'A linked list that starts at one ' : 'One ', objectPhrase(point)],
    detail: [...kept, ...inside],
  };
}

const isMostlyItself = ({ shallowBytes, retainedBytes, length }: Obj) =>
  length !== undefined && shallowBytes > retainedBytes / 2;

const payloadPhrase = ({ payload }: Finding): Sentence =>
  payload ? [' They hold ', ...contentPhrase(payload), ` (${formatBytes(payload.retainedBytes)}).`] : [];

function contentsPhrase({ contents, heldBytes, accumulationPoint: point }: Finding): Sentence {
  if (isMostlyItself(point)) return ['Most of the memory is in one array, ', objectPhrase(point), '.'];
  const [first] = contents;
  if (!first) return ['The memory is spread over objects of many classes.'];
  if (first.retainedBytes > 0.8 * heldBytes) {
    const each =
      first.objects > 1 ? `, of about ${formatBytes(first.retainedBytes / first.objects)} each` : '';
    const most = first.retainedBytes > 0.95 * heldBytes ? 'Nearly all' : 'Most';
    return [`${most} of the memory is in `, ...contentPhrase(first), `${each}.`];
  }
  const parts = contents
    .slice(0, MOST_CONTENTS)
    .map((content) => [...contentPhrase(content), ` (${formatBytes(content.retainedBytes)})`]);
  return [parts.length > 1 ? 'The largest parts are ' : 'The largest part is ', ...listPhrase(parts), '.'];
}

function contentPhrase({ className, objects, address, field }: Content): Sentence {
  if (field) return [{ text: field, address, style: 'code' }];
  return address && className !== 'java.lang.Class'
    ? ['one ', { text: nameOf({ className, address }), address }]
    : countPhrase(objects, className);
}

function groupWording({ index }: Heap, finding: Finding) {
  const {
    className,
    members,
    biggestMembers,
    accumulationPoint: point,
    heldBy,
    isList,
    commonFrame,
  } = finding;
  const inside = payloadPhrase(finding);
  const [biggest] = biggestMembers!;
  const subject = countPhrase(members!, className);
  const largest: Sentence = [
    ' The ',
    { text: 'largest', address: biggest.address },
    ...(biggest.classObjectOf ? [`, ${simpleName(biggest.classObjectOf)},`] : []),
    ` holds ${formatBytes(biggest.retainedBytes)}.`,
  ];
  if (className === 'java.lang.Class')
    return { subject, detail: ['Their static fields keep it.', ...largest] };
  if (commonFrame) {
    const where: Sentence = ['Most are in ', { text: commonFrame, style: 'code' }, '.'];
    return { subject, detail: [...where, ...inside, ...largest] };
  }
  if (isList && heldBy) {
    const list = ['They are linked to each other, and reached through ', ...keepingPhrase(heldBy), '.'];
    return { subject, detail: [...list, ...framePhrase(heldBy), ...inside] };
  }
  if (point.address === biggest.address) {
    const keeper = index.summary.damaged
      ? 'What keeps them alive may be in the part of the dump that was lost.'
      : 'No single object keeps them all alive.';
    return { subject, detail: [keeper, ...inside, ...largest] };
  }
  const way = heldBy ? keepingPhrase(heldBy) : ['one ', objectPhrase(point)];
  const detail = [
    'Most are reached through ',
    ...way,
    ', and something else holds them too.',
    ...framePhrase(heldBy),
    ...inside,
  ];
  return { subject, detail };
}
