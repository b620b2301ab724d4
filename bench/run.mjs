// npm run bench -- [SUITE…] [--rounds N] [--seed N] [--only DUMP] [--peer 'NAME=COMMAND {}']…
import { readdirSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';

const SUITES = readdirSync(new URL('suites', import.meta.url)).map((file) => file.replace('.mjs', ''));
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: 'string', default: '3' },
    seed: { type: 'string', default: '1' },
    only: { type: 'string', default: '' },
    peer: { type: 'string', multiple: true, default: [] },
  },
});
const unknown = positionals.find((name) => !SUITES.includes(name));
if (unknown) {
  console.error(`There is no suite "${unknown}". The suites are: ${SUITES.join(', ')}.`);
  process.exit(2);
}

const settings = {
  rounds: Number(values.rounds),
  seed: Number(values.seed),
  only: values.only,
  peers: values.peer.map((peer) => ({
    name: peer.split('=')[0],
    command: peer.slice(peer.indexOf('=') + 1),
  })),
};
console.log(
  `${cpus().length} cores (${cpus()[0].model}), ${Math.round(totalmem() / 2 ** 30)} GiB, best of ${settings.rounds}`,
);
for (const name of positionals.length > 0 ? positionals : SUITES) {
  await (await import(`./suites/${name}.mjs`)).default(settings);
}
