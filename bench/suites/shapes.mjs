// Ten times the size should cost about ten times the time. A quadratic step would cost a hundred.
import { HOSTILE_SHAPES, writeHostileShape } from '../dumps/hostile-shapes.mjs';
import { kept } from '../dumps/jvm-dumps.mjs';
import { bestOf, inGigabytes, inSeconds, measureOpen, ratio, table } from '../harness.mjs';

export default async function shapes({ rounds }) {
  const report = table('Hostile shapes');
  for (const [name, { size }] of Object.entries(HOSTILE_SHAPES)) {
    const measure = async (n) => {
      const path = await kept(`${name.replaceAll(' ', '-')}-${n}.hprof`, (to) =>
        writeHostileShape(to, name, n),
      );
      return bestOf(rounds, () => measureOpen(path));
    };
    const [tenth, whole] = [await measure(size / 10), await measure(size)];
    report({
      Shape: name,
      Size: size.toLocaleString('en-US'),
      Open: inSeconds(whole.seconds),
      'Over a tenth of the size': ratio(whole.seconds, tenth.seconds),
      Peak: inGigabytes(whole.peakBytes),
    });
  }
}
