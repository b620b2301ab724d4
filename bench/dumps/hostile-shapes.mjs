// Graphs that make a careless algorithm quadratic, written straight to HPROF: no JVM would lay them out so.
import { closeSync, openSync, writeSync } from 'node:fs';

const BUFFER_BYTES = 1 << 22;
const [OBJECT, NODE, ARRAY] = [0, 1, 2].map((place) => 0x1000 + 0x100 * place);
const FIRST_CLASS = 0x10000;
const HEAP_START = 2 ** 32;

class Writer {
  #buffer = Buffer.alloc(BUFFER_BYTES);
  #at = 0;
  #offset = 0;
  #segment;
  #strings = 0;

  constructor(file) {
    this.file = file;
    this.#at = this.#buffer.write('JAVA PROFILE 1.0.2\0');
    this.u4(8).id(0);
  }

  u1(value) {
    if (this.#at > BUFFER_BYTES - 4096) this.flush();
    this.#buffer[this.#at++] = value;
    return this;
  }

  u2(value) {
    return this.u1(value >>> 8).u1(value & 0xff);
  }

  u4(value) {
    if (this.#at > BUFFER_BYTES - 4096) this.flush();
    this.#at = this.#buffer.writeUInt32BE(value, this.#at);
    return this;
  }

  id(value) {
    return this.u4(Math.floor(value / 2 ** 32)).u4(value % 2 ** 32);
  }

  flush() {
    this.#offset += writeSync(this.file, this.#buffer, 0, this.#at);
    this.#at = 0;
  }

  string(text) {
    this.u1(0x01)
      .u4(0)
      .u4(8 + text.length)
      .id(++this.#strings);
    this.#at += this.#buffer.write(text, this.#at, 'latin1');
    return this.#strings;
  }

  loadClass(address, name) {
    const id = this.string(name);
    this.u1(0x02).u4(0).u4(24).u4(id).id(address).u4(0).id(id);
  }

  /** Starts a sub-record, in a new segment once the open one is long. */
  sub(tag, address) {
    if (this.#segment === undefined || this.#offset + this.#at - this.#segment > 2 ** 30) {
      this.endSegment();
      this.u1(0x1c).u4(0).u4(0);
      this.#segment = this.#offset + this.#at;
    }
    return this.u1(tag).id(address);
  }

  endSegment() {
    if (this.#segment === undefined) return;
    this.flush();
    const length = Buffer.alloc(4);
    length.writeUInt32BE(this.#offset - this.#segment);
    writeSync(this.file, length, 0, 4, this.#segment - 4);
  }

  classDump(address, superclass, fieldNames) {
    this.sub(0x20, address)
      .u4(0)
      .id(superclass)
      .id(0)
      .id(0)
      .id(0)
      .id(0)
      .id(0)
      .u4(8 * fieldNames.length);
    this.u2(0).u2(0).u2(fieldNames.length);
    for (const name of fieldNames) this.id(name).u1(2);
  }

  node(address, left, right, type = NODE) {
    this.sub(0x21, address).u4(0).id(type).u4(16).id(left).id(right);
  }

  array(address, length, elementAt) {
    this.sub(0x22, address).u4(0).u4(length).id(ARRAY);
    for (let i = 0; i < length; i++) this.id(elementAt(i));
  }

  root(address) {
    this.sub(0x01, address).id(0);
  }
}

const dense = (i) => HEAP_START + 24 * i;
const classAt = (i) => FIRST_CLASS + 0x80 * i;
/** Visits `0..n` in no order, for an `n` that this prime does not divide. */
const shuffled = (i, n) => (i * 7_368_787) % n;

function binaryTree(out, n, at, order = (i) => i) {
  const child = (i) => (i < n ? at(i) : 0);
  for (let place = 0; place < n; place++) {
    const i = order(place);
    out.node(at(i), child(2 * i + 1), child(2 * i + 2));
  }
  out.root(at(0));
}

/** Each has the size at which it is tried, and writes itself at any size. */
export const HOSTILE_SHAPES = {
  'a list': {
    size: 10e6,
    write(out, n) {
      for (let i = 0; i < n; i++) out.node(dense(i), i + 1 < n ? dense(i + 1) : 0, i > 0 ? dense(i - 1) : 0);
      out.root(dense(0));
    },
  },
  'one array': {
    size: 100e6,
    write(out, n) {
      const targets = n / 10;
      for (let i = 0; i < targets; i++) out.node(dense(i), 0, 0);
      out.array(dense(targets), n, (i) => dense(i % targets));
      out.root(dense(targets));
    },
  },
  classes: {
    size: 200e3,
    classes: (n) => n,
    write(out, n) {
      for (let i = 0; i < n; i++) out.node(dense(i), i + 1 < n ? dense(i + 1) : 0, 0, classAt(i));
      out.root(dense(0));
    },
  },
  threads: {
    size: 100e3,
    before(out, n) {
      const method = out.string('run');
      for (let frame = 1; frame <= 10; frame++)
        out.u1(0x04).u4(0).u4(40).id(frame).id(method).id(method).id(0).u4(1).u4(frame);
      for (let thread = 1; thread <= n; thread++) {
        out.u1(0x05).u4(0).u4(92).u4(thread).u4(thread).u4(10);
        for (let frame = 1; frame <= 10; frame++) out.id(frame);
      }
    },
    write(out, n) {
      for (let i = 0; i < 6 * n; i++) out.node(dense(i), 0, 0);
      for (let thread = 1; thread <= n; thread++) {
        out
          .sub(0x08, dense(6 * thread - 6))
          .u4(thread)
          .u4(thread);
        for (let frame = 1; frame <= 5; frame++)
          out
            .sub(0x03, dense(6 * thread - frame))
            .u4(thread)
            .u4(frame);
      }
    },
  },
  // Every rung's climb to its dominator is as long as the rail.
  'a ladder': {
    size: 10e6,
    write(out, n) {
      const rungs = n / 2;
      for (let i = 0; i < rungs; i++)
        out.node(dense(i), i + 1 < rungs ? dense(i + 1) : dense(n), dense(rungs + i));
      for (let i = 0; i < rungs; i++) out.node(dense(rungs + i), 0, 0);
      out.array(dense(n), rungs, (i) => dense(rungs + i));
      out.root(dense(0));
    },
  },
  'a random graph': {
    size: 10e6,
    write(out, n) {
      let state = 1;
      const any = () => dense((state = (state * 48_271) % 0x7fffffff) % n);
      for (let i = 0; i < n; i++) out.node(dense(i), any(), any());
      out.root(dense(0));
    },
  },
  'addresses in no order': {
    size: 10e6,
    write: (out, n) => binaryTree(out, n, dense, (i) => shuffled(i, n)),
  },
  'addresses over 10 TB': {
    size: 10e6,
    write: (out, n) => binaryTree(out, n, (i) => HEAP_START + 1_000_008 * i),
  },
  'a tree': { size: 10e6, write: (out, n) => binaryTree(out, n, dense) },
};

export function writeHostileShape(path, name, n) {
  const shape = HOSTILE_SHAPES[name];
  const out = new Writer(openSync(path, 'w'));
  const classes = shape.classes?.(n) ?? 0;
  out.loadClass(OBJECT, 'java/lang/Object');
  out.loadClass(NODE, 'shape/Node');
  out.loadClass(ARRAY, '[Lshape/Node;');
  for (let i = 0; i < classes; i++) out.loadClass(classAt(i), `shape/part${i % 100}/Node${i}`);
  const fields = [out.string('left'), out.string('right')];
  shape.before?.(out, n);

  out.classDump(OBJECT, 0, []);
  out.classDump(NODE, OBJECT, fields);
  out.classDump(ARRAY, OBJECT, []);
  for (let i = 0; i < classes; i++) out.classDump(classAt(i), NODE, []);
  shape.write(out, n);
  for (const address of [OBJECT, NODE, ARRAY]) out.sub(0x05, address);
  out.endSegment();
  out.u1(0x2c).u4(0).u4(0).flush();
  closeSync(out.file);
}
