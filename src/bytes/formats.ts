import { toHex } from './hex';

/** Enough to reach a tar header's mark. */
export const HEAD_BYTES = 512;

export type Packing = 'hprof' | 'gzip' | 'zip' | 'tar';

/** A file that cannot be opened, with what it is and what to use instead. */
export class NotADump extends Error {
  override name = 'NotADump';
}

const TAKE_A_DUMP = 'take a heap dump with `jcmd PID GC.heap_dump FILE`';
const OPENJ9 = "Open it in Eclipse MAT with IBM's DTFJ plug-in.";
const unpackWith = (command: string) =>
  `Unpack it with \`${command}\` and open the result. gzip, zip and tar open as they are.`;

/* eslint-disable no-control-regex -- these are magic numbers */
const PACKINGS: [RegExp, Packing][] = [
  [/^JAVA PROFILE 1\.0\.\d\0/, 'hprof'],
  [/^\x1f\x8b/, 'gzip'],
  [/^PK(\x03\x04|\x05\x06)/, 'zip'],
  [/^.{257}ustar/s, 'tar'],
];

const OTHER_FORMATS: [mark: RegExp, what: string, instead: string][] = [
  [/^$/, 'empty', 'The dump or its copy failed, often on a full disk: take or copy it again.'],
  [
    /^JAVA PROFILE 1\.0\.\d, created/,
    'a text HPROF profile',
    `Run the agent with \`format=b\`, or ${TAKE_A_DUMP}.`,
  ],
  [
    /^(JAVA PROFILE 6\.0\.1|\x78[\x01\x5e\x9c\xda])/,
    'zlib data, as in a dump trimmed by Tailor',
    "Restore it with Tailor's `decode.py` and open the result.",
  ],
  [
    /^JAVA PROFILE [\d.]+\0/,
    'an unknown version of HPROF',
    'Versions 1.0.1 to 1.0.3 open; use the tool that wrote it to convert it.',
  ],
  [
    /^J(A(V(A( [PROFILE \d.]{0,13})?)?)?)?$/,
    'a heap dump cut off inside its header',
    'Take or copy it again.',
  ],
  [
    /^(\xff\xfeJ\0A\0V\0A\0|\xef\xbb\xbfJAVA PROFILE)/,
    'a heap dump that was re-encoded as text, as PowerShell does with `>`',
    'Copy it again with `kubectl cp`, `adb pull` or `scp`.',
  ],
  [/^\0\x12portable heap dump/, 'an OpenJ9 portable heap dump (PHD)', OPENJ9],
  [/^\/\/ Version:/, 'an OpenJ9 classic text heap dump', `Take a PHD or a system dump instead. ${OPENJ9}`],
  [
    /^0SECTION/,
    'an OpenJ9 javacore, which lists threads and no objects',
    "Read it as text, or in IBM's Thread and Monitor Dump Analyzer.",
  ],
  [
    /^(\xef\xbb\xbf)?\s*\{\s*"snapshot"\s*:/,
    'a V8 heap snapshot, of JavaScript',
    'Load it in the Memory panel of Chrome DevTools.',
  ],
  [/^FLR\0/, 'a Java Flight Recorder recording (JFR)', `Open it in JDK Mission Control, or ${TAKE_A_DUMP}.`],
  [
    /^\x7fELF/,
    'an ELF core dump or program',
    "Extract a core's heap with `jhsdb jmap --binaryheap --exe JAVA --core FILE`.",
  ],
  [
    /^\xcf\xfa\xed\xfe/,
    'a Mach-O core dump or program',
    "Extract a core's heap with `jhsdb jmap --binaryheap --exe JAVA --core FILE`.",
  ],
  [/^MDMP/, 'a Windows minidump', 'Extract its heap with `jhsdb jmap --binaryheap --exe JAVA --core FILE`.'],
  [/^version https:\/\/git-lfs/, 'a Git LFS pointer', 'Fetch the real file with `git lfs pull`.'],
  [/^BZh/, 'compressed with bzip2', unpackWith('bunzip2')],
  [/^\xfd7zXZ\0/, 'compressed with xz', unpackWith('unxz')],
  [/^\x28\xb5\x2f\xfd/, 'compressed with zstd', unpackWith('unzstd')],
  [/^7z\xbc\xaf\x27\x1c/, 'a 7z archive', unpackWith('7z x')],
  [
    /^\x1c\0\0\0\0/,
    'a fragment of a heap dump, with no header',
    'Open it together with the main file and the other `.p0`, `.p1`… fragments.',
  ],
  [
    /^(\xef\xbb\xbf)?\s*<(!doctype html|html|\?xml)/i,
    'a web page or XML, such as a failed download leaves',
    'Download the dump again.',
  ],
  [
    /^Full thread dump /m,
    'a thread dump, which lists stacks and no objects',
    `Read it as text, or ${TAKE_A_DUMP}.`,
  ],
  [/^[^\0-\x08\x0e-\x1f]+$/, 'text', `To get a binary HPROF file, ${TAKE_A_DUMP}.`],
  // A trace has no magic number: it starts with a packet's field tag and length.
  [
    /^\n[\x80-\xff]{0,3}[\x01-\x7f]/,
    'probably a Perfetto trace',
    'Open it at ui.perfetto.dev, or take a heap dump with `adb shell am dumpheap`.',
  ],
];
/* eslint-enable no-control-regex */

const textOf = (head: Uint8Array) => String.fromCharCode(...head.subarray(0, HEAD_BYTES));

/** What the first bytes say, if it is something that opens. */
export function packingOf(head: Uint8Array): Packing | undefined {
  const text = textOf(head);
  return PACKINGS.find(([mark]) => mark.test(text))?.[1];
}

/** For first bytes that `packingOf` does not know. `subject` starts the sentence. */
export function notADump(head: Uint8Array, subject = 'This file'): NotADump {
  const text = textOf(head);
  const strayBytes = /^[\t-\r -~]+?(?=JAVA PROFILE 1\.0\.\d\0)/.exec(text)?.[0].length;
  if (strayBytes)
    return new NotADump(
      `${subject} is a heap dump with ${strayBytes} bytes of text before it, as when a command's messages are saved with its output. ` +
        `Remove them with \`tail -c +${strayBytes + 1} FILE > fixed.hprof\`, or copy it again with \`kubectl cp\` or \`scp\`.`,
    );
  const known = OTHER_FORMATS.find(([mark]) => mark.test(text));
  if (known)
    return new NotADump(
      `${subject} is ${known[1]}, so it cannot be opened as an HPROF heap dump. ${known[2]}`,
    );
  const start = toHex(head.subarray(0, 8), ' ');
  return new NotADump(
    `${subject} is not an HPROF heap dump: it starts with the bytes ${start} instead of "JAVA PROFILE". ` +
      `To get one, ${TAKE_A_DUMP}.`,
  );
}
