import type { ClassId } from '../../index/model';
import type { Classes, Field } from '../classes';
import type { Collections } from '../collections/collections';
import { simpleName } from '../obj';
import { isSecretName } from './secret-names';

/** What the instances of a class can say about the values that they hold. */
export interface HolderRole {
  /** Reference fields that hold a credential, going by their own or their class's name. */
  secretFields: Field[];
  /** In a pair, the field that may name a credential, and the one that would hold it. */
  pairs: { name: Field; value: Field }[];
  /** A box only wraps its contents, so what counts is how it is held in turn. A node is part of a collection. */
  passesOn: 'box' | 'node' | undefined;
}

const BOXES = new Set([
  'java.lang.String',
  'java.lang.AbstractStringBuilder',
  'java.lang.ProcessEnvironment$ExternalData',
  'java.lang.ref.SoftReference',
  'java.io.ByteArrayOutputStream',
  'java.math.BigInteger',
  'java.net.URI',
  'java.nio.Buffer',
  'java.util.Optional',
  'java.util.concurrent.atomic.AtomicReference',
  'kotlin.SynchronizedLazyImpl',
  'scala.Some',
  'okio.ByteString',
  'io.netty.util.AsciiString',
  'com.google.protobuf.ByteString',
  'com.google.common.base.Present',
  'com.fasterxml.jackson.databind.node.TextNode',
  'com.google.gson.JsonPrimitive',
  'com.typesafe.config.impl.ConfigString',
  'org.apache.tomcat.util.buf.MessageBytes',
  'org.springframework.boot.origin.OriginTrackedValue',
]);
const NODE =
  /^(?:java\.util|com\.google\.common)\..*(?:Node|Entry|Link|Segment|TreeBin|Index|ValueReference|KeyValueHolder)$/;

const NAME_FIELD =
  /^(?:m|_|single)?(?:key|name|k0?|first|left|label|header|property|option|param|1)(?:Name|B)?$/i;
const VALUE_FIELD = /^(?:m|_|single|string|raw)?(?:values?|val|v0?|second|right|valueReference|2)B?$/i;

/** Key classes name their parts as the mathematics does. */
const KEY_CLASS = /(?:Private(?:Crt)?|Secret|PBE|PKCS8(?:Encoded)?|DES(?:ede)?)Key|AESCrypt/;
const KEY_PART =
  /^(?:[dhkpqsx]|pe|qe|coeff|\w*key|\w*KeyMaterial|encoded\w*|primes?\w*|crtCoefficient|privateExponent|sessionK|arrayS)$/i;
/** In a class such as `Password` or `AccessToken`. A lexer's plain `Token` does not count. */
const SECRET_PART = /^_?(?:value|key|data|bytes|chars|raw|text)$/;

/** The dump's classes under one set of names: its own, or a mapping's. */
export interface Naming {
  classes: Classes;
  collections: Collections;
}

/** What any of the namings says, so that a mapping adds to what is masked and takes nothing away. */
export function roleOf(namings: Naming[], classId: ClassId): HolderRole | undefined {
  const roles = namings.flatMap((naming) => roleUnder(naming, classId) ?? []);
  if (roles.length === 0) return undefined;
  return {
    secretFields: roles.flatMap(({ secretFields }) => secretFields),
    pairs: roles.flatMap(({ pairs }) => pairs),
    passesOn: roles.find(({ passesOn }) => passesOn)?.passesOn,
  };
}

/** Whether some field that holds a credential by the first naming does not by the second. */
export function losesSecrets(before: Naming, after: Naming): boolean {
  const secretsOf = (naming: Naming, classId: ClassId) => {
    const { fields, statics } = naming.classes.all[classId];
    const role = roleUnder(naming, classId);
    return [
      ...[...fields, ...statics].flatMap(({ name }, place) => (isSecretName(name) ? `own ${place}` : [])),
      ...(role?.secretFields ?? []).map(({ slot }) => `slot ${slot}`),
    ];
  };
  return before.classes.all.some(({ id }) => {
    const lost = new Set(secretsOf(before, id));
    if (lost.size > 0) for (const secret of secretsOf(after, id)) lost.delete(secret);
    return lost.size > 0;
  });
}

function roleUnder({ classes, collections }: Naming, classId: ClassId): HolderRole | undefined {
  const record = classes.all[classId];
  const lineage = classes.lineageOf(record.id);
  const fields = classes.fieldsOf(record.id).filter(({ type }) => type === 'object');
  const ownName = simpleName(record.name).replace(/^.*\$/, '');
  const isKey = lineage.some(({ name }) => KEY_CLASS.test(name));
  const isSecret = /[a-z][A-Z]|^(?:Password|Secret)$/.test(ownName) && isSecretName(ownName);
  const secretFields = fields.filter(
    ({ name }) =>
      isSecretName(name) || (isKey && KEY_PART.test(name)) || (isSecret && SECRET_PART.test(name)),
  );
  const values = fields.filter((field) => VALUE_FIELD.test(field.name));
  const pairs = fields
    .filter((field) => NAME_FIELD.test(field.name))
    .flatMap((name) => values.map((value) => ({ name, value })));
  const isBox =
    collections.storageOfClass(record.id) !== undefined || lineage.some(({ name }) => BOXES.has(name));
  const passesOn = isBox ? 'box' : NODE.test(record.name) ? 'node' : undefined;
  return passesOn || secretFields.length + pairs.length > 0 ? { secretFields, pairs, passesOn } : undefined;
}
