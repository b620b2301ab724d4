import { readFileSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { notADump, packingOf } from '../../src/bytes/formats';
import { hasPublicDumps, publicDump } from '../support/files';

const bytes = (text) => Buffer.from(text, 'latin1');

it.each([
  ['', /is empty.*take or copy it again/],
  ['JAVA PROFILE 1.0.1, created Mon Jan  1', /text HPROF.*format=b/],
  ['JAVA PROF', /cut off inside its header/],
  ['JAVA PROFILE 2.0.0\0', /unknown version/],
  ['\xff\xfeJ\0A\0V\0A\0 \0', /re-encoded as text.*kubectl cp/],
  ['\0\x12portable heap dump', /PHD.*DTFJ/],
  ['// Version: JRE 1.8', /OpenJ9 classic text/],
  ['0SECTION       TITLE', /javacore/],
  ['{"snapshot":{"meta"', /V8.*DevTools/],
  ['\n\x2a\x50\x01\x32\x08', /Perfetto/],
  ['FLR\0\0\x02', /Flight Recorder.*Mission Control/],
  ['\x7fELF\x02', /ELF core.*jhsdb/],
  ['\xcf\xfa\xed\xfe', /Mach-O.*jhsdb/],
  ['MDMP\x93', /minidump.*jhsdb/],
  [deflateSync('JAVA PROFILE 6.0.1\0').toString('latin1'), /Tailor/],
  ['version https://git-lfs.github.com/spec/v1\n', /git lfs pull/],
  ['BZh91AY', /bunzip2/],
  ['\xfd7zXZ\0', /unxz/],
  ['\x28\xb5\x2f\xfd', /unzstd/],
  ['7z\xbc\xaf\x27\x1c', /7z x/],
  ['\x1c\0\0\0\0\0\x0f\xff\xf0', /fragment.*together with the main file/],
  ['<!DOCTYPE html><title>403', /failed download/],
  ['\nException in thread "main"', /is text.*jcmd/],
  ['4321:\n2024-05-01 10:00:00\nFull thread dump OpenJDK', /a thread dump.*jcmd/],
  ['Defaulted container "app"\nJAVA PROFILE 1.0.2\0\0\0\0\x08', /26 bytes of text.*tail -c \+27/],
  ['\x01\x02\xfe', /starts with the bytes 01 02 fe/],
])('names %j and says what to do', (head, message) => {
  expect(packingOf(bytes(head))).toBeUndefined();
  expect(notADump(bytes(head)).message).toMatch(message);
});

it.skipIf(!hasPublicDumps)('knows real files by their content', () => {
  const read = (name) => readFileSync(publicDump(name));
  expect(notADump(read('ibm-j9.phd')).message).toMatch(/OpenJ9 portable heap dump/);
  expect(packingOf(read('android/dialer.android-hprof'))).toBe('hprof');
  expect(packingOf(read('jvm/openjdk_jdk11_04_x64.hprof.gz'))).toBe('gzip');
});
