import type { Paging } from './paging';

export interface HistogramArgs extends Paging {
  /** Part of a class name, in any case, or a regular expression. */
  filter?: string;
  groupBy?: 'class' | 'package' | 'loader';
  /** Default `retained`. Numbers descend and names ascend, unless `reverse`. */
  sortBy?: 'retained' | 'shallow' | 'objects' | 'name';
  reverse?: boolean;
  /** Counts the garbage instead, which retains only itself. */
  unreachable?: boolean;
}

export interface HistogramRow {
  /** The class, the package, or the loader's class. */
  className: string;
  /** Of the class object or the loader. A package has none. */
  address?: string;
  objects: number;
  shallowBytes: number;
  retainedBytes: number;
  /** In a package's or a loader's row: how many classes it sums. */
  classes?: number;
}

export interface Histogram {
  /** Rows, over all pages. */
  total: number;
  /** Summed over all pages. */
  objects: number;
  shallowBytes: number;
  rows: HistogramRow[];
}
