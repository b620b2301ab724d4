import { expect, test } from 'vitest';
import { answer } from '../../src/analyses/questions';
import { mainHolderIn } from '../../src/ui/overview/main-holder';
import { HprofBuilder } from '../support/hprof-builder';
import { openHeap } from '../support/open-dump';

async function holderOf(
  build: (dump: HprofBuilder, many: (className: string, count: number) => any[]) => void,
) {
  const dump = new HprofBuilder();
  build(dump, (className, count) =>
    Array.from({ length: count }, () => dump.instance(className, { data: dump.primitives('byte', 1000) })),
  );
  const { root } = await answer(await openHeap(dump), 'dominatorMap', {
    mostCells: 250,
    exploreCrowds: true,
  });
  const { holder, field, contents } = mainHolderIn(root)!;
  const name = (cell) => cell && `${cell.objects} ${cell.classObjectOf ?? cell.className}`;
  return [name(holder), field, name(contents)];
}

test('the holder is the program’s own class, not the loader above it', async () => {
  const found = await holderOf((dump, many) => {
    const loader = dump.root(dump.loader());
    dump.class('app.Shop', { loader, statics: { orders: dump.arrayList(many('app.Order', 90)) } });
    for (const name of ['A', 'B'])
      dump.class(`app.${name}`, { loader, statics: { other: dump.arrayList(many('app.Other', 60)) } });
  });
  expect(found).toEqual(['1 app.Shop', 'orders', '90 app.Order']);
});

test('a crowd that nothing owns is named as a crowd', async () => {
  const found = await holderOf((dump, many) => many('app.Task', 50).forEach((task) => dump.root(task)));
  expect(found).toEqual(['50 app.Task', undefined, undefined]);
});

test('a linked list is put down to whoever holds its head', async () => {
  const found = await holderOf((dump, many) => {
    const head = many('app.Event', 200).reduce((next, event) => event.set({ next }));
    dump.root(dump.instance('app.Journal', { head }));
  });
  expect(found).toEqual(['1 app.Journal', 'head', '200 app.Event']);
});
