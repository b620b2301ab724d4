/** The parts of a generated class's name that differ from one run of a program to the next. */
const CHANGING = [
  // A hidden class's address, or on JDK 8 its hash code.
  /[+/](?:0x[\da-f]+|\d+)(?=(?:\[\])*$)/,
  /(?<=\$\$Lambda)\$\d+/,
  /(?<=\$Proxy|\.Generated\w*Accessor)\d+/,
  /(?<=^jdk\.proxy)\d+/,
  /(?<=CGLIB\$\$)[\da-f]+/,
  /(?<=\$(?:HibernateProxy|ByteBuddy|MockitoMock))\$\w+/,
];

/** A class's name as another dump of the same program would have it. */
export const stableName = (className: string): string =>
  CHANGING.reduce((name, changing) => name.replace(changing, ''), className);
