/** Field names to follow from the collection, with dots between. Arrays on the way to a table are looked through. */
export type Path = string;

export type CollectionKind = 'list' | 'set' | 'queue' | 'map';

/** One way in which a class has stored its contents. It applies when the class has the first field of each path. */
export type Layout = ArrayLayout | NodeLayout | TreeLayout | FieldLayout | WrapperLayout | BitLayout;

interface Sized {
  /** Number fields to add up. Without any, the size follows from the array, or the entries are counted. */
  size?: Path | Path[];
  /** Other fields through which a chain may reach the contents, or move among the nodes. */
  links?: string[];
}

export interface ArrayLayout extends Sized {
  form: 'array';
  /** The elements, or a map's values. */
  array: Path;
  /** A map's keys: a parallel array, or every other slot of `array`. */
  keys?: Path | 'alternate';
  /** The slot of the first element. Later ones wrap round the array's end. */
  head?: Path;
  /** The slot after the last element, in place of `size`. */
  tail?: Path;
  /** Entries lie anywhere, and a null in this place marks a free slot. */
  sparse?: 'key' | 'value';
  /** A static field whose object marks a removed value. */
  removed?: string;
  /** Where a lone entry is kept, in place of the arrays. */
  single?: FieldLayout;
}

export interface NodeFields {
  /** A node's element, or its value in a map. Of several, the first that the node has. */
  value: Path[];
  key?: Path[];
}

export interface NodeLayout extends Sized, NodeFields {
  form: 'nodes';
  /** The first node, or a table of first nodes. */
  start: Path;
  /** From a node to the next, or to a table of more. Up to four, with no dots. */
  next?: string[];
  /** The first node holds nothing. */
  sentinel?: true;
  /** Nulls are not allowed in, so a node that has one holds no entry. Its `key` and `value` have no dots. */
  noNulls?: true;
  /** One more node, kept outside the table. */
  also?: Path;
  /** The table that gives the capacity, when that is not `start`. */
  table?: Path;
}

/** Nodes have `left` and `right`. */
export interface TreeLayout extends Sized, NodeFields {
  form: 'tree';
  start: Path;
}

/** A few elements in the collection's own fields. */
export interface FieldLayout {
  form: 'fields';
  values: Path[];
  keys?: Path[];
  /** A null, or the object in this class's static field, means that the element is absent. */
  absent?: [className: string, field: string];
}

export interface WrapperLayout {
  form: 'wrapper';
  inner: Path;
  /** The side of the inner map that this shows. */
  view?: 'key' | 'value';
}

/** Bit n of a `long` or a `long[]` selects element n of an array. */
export interface BitLayout {
  form: 'bits';
  bits: string;
  array: Path;
}

export interface CollectionType {
  /** A subclass goes by its nearest ancestor that has a layout which applies. */
  classes: string[];
  /** A wrapper without one has the kind of what it wraps. */
  kind?: CollectionKind;
  /** Newest first. */
  layouts: Layout[];
}

/** Qualifies names: `within('java.util.', 'HashMap Hashtable')`. */
export const within = (prefix: string, names: string): string[] =>
  names.split(' ').map((name) => prefix + name);

export const wrapper = (inner: Path, view?: 'key' | 'value'): WrapperLayout => ({
  form: 'wrapper',
  inner,
  view,
});
