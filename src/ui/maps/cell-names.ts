import type { MapCell } from '../../analyses/dominators/map';
import type { Crumb } from '../../analyses/dominators/path';
import { simpleName } from '../../heap/obj';
import { formatCount, nameOf, withoutHiddenSuffix } from '../../heap/wording';

/** `Node[]` for `HashMap$Node[]`. An anonymous class or a lambda is nothing without its outer class. */
const innerName = (name: string) => name.replace(/[\w$]+\$(?=(?!Lambda)[A-Z]\w+(\[|$))/, '');

/** `sessions: HashMap`, `class Shop`, `Order ×2,048`; then shorter ones for narrow blocks, none of which ends in a number. */
export function cellNames(cell: MapCell | Crumb): string[] {
  const { className = '', address = '', field } = cell;
  const simple = withoutHiddenSuffix(simpleName(className));
  const count = 'objects' in cell ? formatCount(cell.objects) : undefined;
  const held = (name: string) => (field ? `${field}: ${name}` : name);
  switch (cell.kind) {
    case 'heap':
      return ['Whole heap', 'Heap'];
    case 'garbage':
      return ['Garbage'];
    case 'object': {
      const name = nameOf({ ...cell, className, address });
      const titled = 'title' in cell && cell.title ? `${name} “${cell.title}”` : name;
      const bare = cell.classObjectOf ? simpleName(cell.classObjectOf) : simple;
      return [held(titled), held(innerName(name)), field ?? innerName(bare)];
    }
    case 'crowd':
      if (!count) return [`all ${simple}`];
      return [held(`${simple} ×${count}`), `${innerName(simple)} ×${count}`, innerName(simple)];
    case 'others':
      if (className === 'java.lang.Class' && count !== '1') return [`${count} more classes`, 'classes'];
      return [`${count} more ${simple}`, `more ${innerName(simple)}`];
    case 'rest':
      return [`${count} smaller`, 'smaller'];
  }
}

export const cellName = (cell: MapCell | Crumb): string => cellNames(cell)[0];
