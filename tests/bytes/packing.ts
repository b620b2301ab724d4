import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Zip, ZipDeflate } from 'fflate';
import { Inflater } from '../../src/bytes/archives/inflater';
import { unpack } from '../../src/bytes/archives/unpack';
import { temporaryFolder } from '../support/files';
import { sourceOf } from '../support/open-dump';

export async function unpacked(archive) {
  const chunks = [];
  const warnings = [];
  const context = {
    inflaters: [new Inflater(), new Inflater()],
    warn: (text) => warnings.push(text),
    onRead() {},
  };
  for await (const chunk of unpack(sourceOf(archive, 777), context)) chunks.push(Buffer.from(chunk));
  return { bytes: Buffer.concat(chunks), warnings };
}

export function tarOf(files, ...flags) {
  const folder = temporaryFolder();
  for (const [name, content] of Object.entries<any>(files)) writeFileSync(join(folder, name), content);
  execFileSync('tar', [...flags, '-cf', 'all.tar', ...Object.keys(files)], { cwd: folder });
  return readFileSync(join(folder, 'all.tar'));
}

/** As a server writes one: each file's sizes come after its data. */
export function streamedZip(name, content) {
  const chunks = [];
  const zip = new Zip((_, chunk) => chunks.push(chunk));
  const entry = new ZipDeflate(name);
  zip.add(entry);
  entry.push(content, true);
  zip.end();
  return Buffer.concat(chunks);
}
