// A GGUF file of a one-layer Llama whose layer does nothing, so that the next token depends on the last alone:
// anything is followed by one long token, and that by the end.
const WIDTH = 32;
const ALIGNMENT = 32;
const TYPES = { u32: 4, i32: 5, f32: 6, text: 8, list: 9 };
const TOKEN_TYPES = { normal: 1, unknown: 2, control: 3, byte: 6 };

const bytesOf = (array: { buffer: ArrayBufferLike }) => Buffer.from(array.buffer);
const u32 = (value: number) => bytesOf(Uint32Array.of(value));
const f32 = (value: number) => bytesOf(Float32Array.of(value));
const u64 = (value: number) => bytesOf(BigUint64Array.of(BigInt(value)));
const text = (value: string) => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);
const WRITERS = { u32, i32: u32, f32, text };

function entry([key, type, value]: [string, keyof typeof WRITERS, any]) {
  const write: (value: any) => Buffer = WRITERS[type];
  if (!Array.isArray(value)) return [text(key), u32(TYPES[type]), write(value)];
  return [text(key), u32(TYPES.list), u32(TYPES[type]), u64(value.length), ...value.map(write)];
}

export function toyModel(sentence: string): Buffer {
  const bytes = Array.from(
    { length: 256 },
    (_, byte) => `<0x${Buffer.of(byte).toString('hex').toUpperCase()}>`,
  );
  const tokens = ['<unk>', '<s>', '</s>', ...bytes, sentence];
  const { normal, unknown, control, byte } = TOKEN_TYPES;
  const [end, said] = [2, tokens.length - 1];
  const facts: Parameters<typeof entry>[0][] = [
    ['general.architecture', 'text', 'llama'],
    ['general.file_type', 'u32', 0],
    ['llama.context_length', 'u32', 32_768],
    ['llama.block_count', 'u32', 1],
    ['llama.embedding_length', 'u32', WIDTH],
    ['llama.feed_forward_length', 'u32', WIDTH],
    ['llama.rope.dimension_count', 'u32', WIDTH],
    ['llama.attention.head_count', 'u32', 1],
    ['llama.attention.head_count_kv', 'u32', 1],
    ['llama.attention.layer_norm_rms_epsilon', 'f32', 1e-5],
    ['tokenizer.ggml.model', 'text', 'llama'],
    ['tokenizer.ggml.tokens', 'text', tokens],
    ['tokenizer.ggml.scores', 'f32', tokens.map(() => 0)],
    ['tokenizer.ggml.token_type', 'i32', [unknown, control, control, ...bytes.map(() => byte), normal]],
    ['tokenizer.ggml.bos_token_id', 'u32', 1],
    ['tokenizer.ggml.eos_token_id', 'u32', end],
  ];

  // Dimension 0 means "not said yet", and dimension 1 "said".
  type Weight = (row: number, column: number) => number;
  const tensors: [name: string, rows: number, weight: Weight][] = [
    ['token_embd', tokens.length, (token, at) => Number(at === Number(token === said))],
    ['output', tokens.length, (token, at) => 20 * Number(token === [said, end][at])],
    ...['output_norm', 'blk.0.attn_norm', 'blk.0.ffn_norm'].map((name): any => [name, 1, () => 1]),
    ...['attn_q', 'attn_k', 'attn_v', 'attn_output', 'ffn_gate', 'ffn_up', 'ffn_down'].map((name): any => [
      `blk.0.${name}`,
      WIDTH,
      () => 0,
    ]),
  ];
  const weights = tensors.map(([, rows, weight]) =>
    bytesOf(
      Float32Array.from({ length: rows * WIDTH }, (_, at) => weight(Math.floor(at / WIDTH), at % WIDTH)),
    ),
  );
  const directory = tensors.flatMap(([name, rows], at) => {
    const shape = rows === 1 ? [WIDTH] : [WIDTH, rows];
    const offset = weights.slice(0, at).reduce((sum, { length }) => sum + length, 0);
    return [text(`${name}.weight`), u32(shape.length), ...shape.map(u64), u32(0), u64(offset)];
  });
  const head = Buffer.concat([
    Buffer.from('GGUF'),
    u32(3),
    u64(tensors.length),
    u64(facts.length),
    ...facts.flatMap(entry),
    ...directory,
  ]);
  return Buffer.concat([head, Buffer.alloc(-head.length & (ALIGNMENT - 1)), ...weights]);
}
