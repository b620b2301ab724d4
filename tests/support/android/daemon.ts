// The device's end of the USB cable, after protocol.txt in adb's source. It shares no code with the client library.
import { createPublicKey, type KeyObject, publicDecrypt, randomBytes } from 'node:crypto';
import { type Phone, type Service, words } from './phone';

const HEADER_BYTES = 24;
const [TOKEN, SIGNATURE, RSAPUBLICKEY] = [1, 2, 3];
const [VERSION_MIN, VERSION_SKIP_CHECKSUM] = [0x01000000, 0x01000001];
/** adbd verifies with `RSA_verify(NID_sha1, token…)`: the token stands where a SHA-1 digest would. */
const SHA1_DIGEST_INFO = Buffer.from('3021300906052b0e03021a05000414', 'hex');

/** The field is called `data_crc32`, and holds a sum. */
const checksum = (payload: Buffer) => payload.reduce((sum, byte) => sum + byte, 0);
const bigOf = (littleEndian: Buffer) => BigInt(`0x${Buffer.from(littleEndian).reverse().toString('hex')}`);

/** Android's RSAPublicKey: a length in words, -1/n mod 2^32, n, R^2 mod n and the exponent, all little-endian. */
function decodeKey(text: string): KeyObject {
  const struct = Buffer.from(text.split(' ')[0], 'base64');
  const modulus = struct.subarray(8, 264);
  const n = bigOf(modulus);
  const isSound =
    struct.length === 524 &&
    struct.readUInt32LE(0) === 64 &&
    (n * BigInt(struct.readUInt32LE(4)) + 1n) % 2n ** 32n === 0n &&
    bigOf(struct.subarray(264, 520)) === 2n ** 4096n % n;
  if (!isSound) throw new Error('a malformed public key');
  const jwk = (bytes: Buffer) => Buffer.from(bytes).reverse().toString('base64url');
  return createPublicKey({
    format: 'jwk',
    key: { kty: 'RSA', n: jwk(modulus), e: jwk(struct.subarray(520, 523)) },
  });
}

function verifies(key: KeyObject, token: Buffer, signature: Buffer) {
  try {
    return publicDecrypt(key, signature).equals(Buffer.concat([SHA1_DIGEST_INFO, token]));
  } catch {
    return false;
  }
}

interface Stream {
  hostId: number;
  service: Service;
  /** Set while a WRTE waits for its OKAY. */
  ready?: () => void;
}

export class Daemon {
  /** Whether its owner accepts a new key at once, with "Always allow". Otherwise the question stays on screen. */
  acceptsKeys = true;
  /** The name on the key that is being asked about. */
  asking: string | undefined;
  trusted: KeyObject[] = [];
  questions = 0;
  signaturesAccepted = 0;
  readonly streams = new Map<number, Stream>();

  #offered: KeyObject | undefined;
  #token = Buffer.alloc(0);
  #online = false;
  #header: Buffer | undefined;
  #lastId = 100;

  /** `transfer` sends one USB transfer to the host: a header and its payload are two. */
  constructor(
    readonly phone: Phone,
    private readonly transfer: (bytes: Buffer) => void,
  ) {}

  get #version() {
    return this.phone.apiLevel >= 28 ? VERSION_SKIP_CHECKSUM : VERSION_MIN;
  }

  get #maxData() {
    return this.phone.apiLevel >= 28 ? 1 << 20 : this.phone.apiLevel >= 24 ? 256 << 10 : 4096;
  }

  accept({ always }: { always: boolean }) {
    if (always) this.trusted.push(this.#offered!);
    this.asking = undefined;
    this.#connect();
  }

  /** As when the cable is pulled, or a host connects anew. */
  reset() {
    for (const id of [...this.streams.keys()]) this.#drop(id);
    this.#online = false;
    this.#header = this.asking = undefined;
  }

  /** One USB transfer from the host. */
  receive(bytes: Buffer) {
    if (bytes.length === 0) return;
    const [header, payload] = this.#header ? [this.#header, bytes] : [bytes, Buffer.alloc(0)];
    this.#header = undefined;
    try {
      if (header.length !== HEADER_BYTES) throw new Error('a header of the wrong length');
      const [command, arg0, arg1, length, sum, magic] = [0, 4, 8, 12, 16, 20].map((at) =>
        header.readUInt32LE(at),
      );
      if (magic !== ~command >>> 0) throw new Error('a wrong magic');
      if (length > (this.#online ? this.#maxData : 4096)) throw new Error('a payload past maxdata');
      if (length > 0 && header === bytes) return void (this.#header = header);
      if (payload.length !== length) throw new Error('a payload of the wrong length');
      if (this.#version === VERSION_MIN && sum !== checksum(payload)) throw new Error('a wrong checksum');
      this.#handle(header.toString('latin1', 0, 4), arg0, arg1, payload);
    } catch (error) {
      this.phone.violations.push(String(error));
      this.reset();
    }
  }

  #handle(command: string, arg0: number, arg1: number, payload: Buffer) {
    if (command === 'CNXN') {
      if (!payload.toString().startsWith('host:')) throw new Error('a CNXN that is not from a host');
      this.reset();
      return this.#challenge();
    }
    if (command === 'AUTH') return this.#authenticate(arg0, payload);
    if (!this.#online) throw new Error(`${command} before CNXN`);
    const stream = this.streams.get(arg1);
    if (command === 'OPEN') this.#open(arg0, payload.toString().replace(/\0$/, ''));
    else if (command === 'OKAY') stream?.ready?.();
    else if (command === 'WRTE' && stream) {
      this.#send('OKAY', arg1, arg0);
      stream.service.receive?.(payload);
    } else if (command === 'CLSE' && stream) {
      this.#drop(arg1);
      // The protocol says that a CLSE gets no answer, and adbd has one all the same. Both are tried.
      if (this.phone.apiLevel >= 24) this.#send('CLSE', arg1, arg0);
    } else if (command !== 'WRTE' && command !== 'CLSE') throw new Error(`an unknown command ${command}`);
  }

  #challenge() {
    this.#send('AUTH', TOKEN, 0, (this.#token = randomBytes(20)));
  }

  #authenticate(type: number, payload: Buffer) {
    if (type === SIGNATURE) {
      if (!this.trusted.some((key) => verifies(key, this.#token, payload))) return this.#challenge();
      this.signaturesAccepted++;
      return this.#connect();
    }
    if (type !== RSAPUBLICKEY || payload.at(-1) !== 0) throw new Error('a malformed AUTH');
    const text = payload.subarray(0, -1).toString();
    this.#offered = decodeKey(text);
    this.asking = text.split(' ')[1] ?? '';
    this.questions++;
    if (this.acceptsKeys) this.accept({ always: true });
  }

  #connect() {
    const { model, features } = this.phone;
    const banner = `device::ro.product.name=fake;ro.product.model=${model};ro.product.device=fake;features=${features}`;
    this.#online = true;
    this.#send('CNXN', this.#version, this.#maxData, Buffer.from(banner));
  }

  #open(hostId: number, name: string) {
    if (hostId === 0) throw new Error('an OPEN with no id');
    const start = this.phone.service(name);
    if (!start) return this.#send('CLSE', 0, hostId);
    const id = ++this.#lastId;
    const stream: Stream = { hostId, service: {} };
    this.streams.set(id, stream);
    this.#send('OKAY', id, hostId);
    stream.service = start({
      write: async (data) => {
        for (let at = 0; at < data.length && this.streams.has(id); at += this.#maxData) {
          const acknowledged = new Promise<void>((ready) => (stream.ready = ready));
          this.#send('WRTE', id, hostId, data.subarray(at, at + this.#maxData));
          await acknowledged;
        }
      },
      close: () => void (this.streams.delete(id) && this.#send('CLSE', id, hostId)),
    });
  }

  #drop(id: number) {
    const { service, ready } = this.streams.get(id)!;
    this.streams.delete(id);
    service.hangUp?.();
    ready?.();
  }

  #send(command: string, arg0: number, arg1: number, payload: Buffer = Buffer.alloc(0)) {
    const code = Buffer.from(command).readUInt32LE();
    const sum = this.#version === VERSION_MIN ? checksum(payload) : 0;
    this.transfer(words(code, arg0, arg1, payload.length, sum, ~code));
    if (payload.length > 0) this.transfer(payload);
  }
}
